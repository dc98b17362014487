package bridge

import (
	"context"
	"errors"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/live/als"
)

var _ = handle(api.GetFileAccess, (*Bridge).getFileAccess)

func (b *Bridge) getFileAccess(context.Context, call, api.None) (out api.FileAccess, _ error) {
	open, _ := b.observer.Open() // with no Live there is no path, and so no trouble
	if failure, ok := errors.AsType[*als.Error](b.observer.File(open.Path).Trouble); ok && failure.Cause == als.Forbidden {
		out.Forbidden = append(out.Forbidden, api.ForbiddenFile{Kind: "set", Path: failure.Path, Message: failure.Error() + "."})
	}
	captures, err := capture.Forbidden(b.store)
	for _, c := range captures {
		out.Forbidden = append(out.Forbidden, api.ForbiddenFile{Kind: "take", Path: c.Take.Path, Message: c.Obstacle.Message})
	}
	return out, err
}
