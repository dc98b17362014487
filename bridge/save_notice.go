package bridge

import (
	"context"
	"fmt"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/resume"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// saveNotice says when Reprise's work may not be in a saved Set yet, and gives the code of the cause.
func (b *Bridge) saveNotice(ctx context.Context, open *live.Set) (notice, code string, err error) {
	saving, err := resume.LastWorkSaved(ctx, b.observer, open)
	switch saving.Cause {
	case handles.NeverSaved:
		notice = "This Set has never been saved. Save it in Live, or its work and its handles' tags end with it."
	case handles.FileOlder:
		notice = "The Set's file is older than Reprise's last change. Save the Set in Live to keep that work."
	case handles.NotInFile:
		notice = "The Set's file lacks Reprise's last change. Save the Set in Live to keep that work."
	case handles.FileUnread:
		notice = unreadNotice(saving)
	default:
		return "", "", err
	}
	return notice, string(saving.Cause), nil
}

func unreadNotice(saving handles.Saving) string {
	if saving.Trouble != nil {
		return fmt.Sprintf("It is not known whether this work is saved: %v.", saving.Trouble)
	}
	return fmt.Sprintf("The Set's file cannot be seen at %s, so it is not known whether this work is saved.", saving.Path)
}

// tellSaved says whether a comparison is in its Set's file, and why it may not be.
func (b *Bridge) tellSaved(view *comparison.View, out *api.Comparison) {
	saving := b.observer.Saved(view.Body.Work())
	switch saving.Cause {
	case handles.NeverSaved:
		out.SaveNotice = "This Set has never been saved."
	case handles.NotSeenSaved:
		out.SaveNotice = "Its Set was not seen to be saved."
	case handles.FileOlder:
		out.SaveNotice = "The Set's file is older than the last change to this comparison."
	case handles.NotInFile:
		out.SaveNotice = "The Set's file lacks tracks of this comparison."
	case handles.FileUnread:
		out.SaveNotice = unreadNotice(saving)
	default:
	}
	if saving.Answer == handles.No && (view.Status == comparison.Attached || view.Status == comparison.Ambiguous) {
		out.SaveNotice += " Save it in Live: tags do not make Live ask to, and without them the comparison cannot be found again."
	}
	if out.Saved = string(saving.Answer); out.SaveNotice != "" {
		out.SaveCode = string(saving.Cause)
	}
}

// savedOf says whether an operation's work is in its Set's file. It is empty if none of it is worth saving.
func (b *Bridge) savedOf(operation *handles.Operation) string {
	if work, lasts := operation.Work(); lasts {
		return string(b.observer.Saved(work).Answer)
	}
	return ""
}
