package comparison

import (
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// maxRemarks bounds the remarks on one side, or on the whole, as every report carries them all.
const maxRemarks = 200

// Opinion is what someone thinks of a side, or with no Letter of the whole. What is empty or nil is left alone.
type Opinion struct {
	Letter, Remark, Client string
	Favourite, Rejected    *bool
	// RemarkID names an earlier remark, which Remark then rewords, or which Delete deletes.
	RemarkID string
	Delete   bool
}

// Annotate keeps an opinion. It needs no Live, and takes a comparison in any status.
func (s *Binder) Annotate(id string, opinion Opinion) error {
	return s.Store.Update(func(tx *handles.Tx) error {
		return Shelf.Change(tx, id, func(h *Handle) error { return annotate(h, opinion) })
	})
}

func annotate(h *Handle, o Opinion) error {
	is := func(flag *bool) bool { return flag != nil && *flag }
	text, judges, lettered := strings.TrimSpace(o.Remark), o.Favourite != nil || o.Rejected != nil, o.Letter != ""
	switch {
	case o.RemarkID != "" && judges:
		return fault.New(fault.InvalidArgument, "cannot be given beside favourite or rejected").WithField("remarkId")
	case o.RemarkID != "":
		return h.Body.reword(o.RemarkID, text, o.Delete)
	case o.Delete:
		return fault.New(fault.InvalidArgument, "is required with deleteRemark").WithField("remarkId")
	case text == "" && !judges:
		return fault.New(fault.InvalidArgument, "is required, unless favourite or rejected is given").WithField("remark")
	case judges && !lettered:
		return fault.New(fault.InvalidArgument, "is required with favourite or rejected").WithField("letter")
	case is(o.Favourite) && is(o.Rejected):
		return fault.New(fault.InvalidArgument, "a favourite cannot be rejected as well").WithField("rejected")
	}
	remarks := &h.Body.Remarks
	if lettered {
		named, err := newView(h, Offline, say.Text{}).Named("letter", o.Letter)
		if err != nil {
			return err
		}
		side := h.Body.Side(named.Letter)
		side.Favourite = is(o.Favourite) || side.Favourite && o.Favourite == nil && !is(o.Rejected)
		side.Rejected = is(o.Rejected) || side.Rejected && o.Rejected == nil && !is(o.Favourite)
		remarks = &side.Remarks
	}
	switch count := len(*remarks); {
	case text == "" || count > 0 && (*remarks)[count-1].Text == text:
		// A caller that lost the reply says the same again.
	case count >= maxRemarks:
		return fault.New(fault.LimitExceeded, "%d remarks are kept on this already, which is the limit", count).WithField("remark")
	default:
		*remarks = append(*remarks, Remark{handles.NewID("remark"), text, o.Client, time.Now().UTC()})
	}
	return nil
}

// reword changes or deletes a remark. Deleting one that is gone succeeds, as a caller that lost the reply asks again.
func (r *Record) reword(id, text string, deleting bool) error {
	if deleting == (text != "") {
		return fault.New(fault.InvalidArgument, "give either the new remark or deleteRemark").WithField("remark")
	}
	lists := []*[]Remark{&r.Remarks}
	for i := range r.Sides {
		lists = append(lists, &r.Sides[i].Remarks)
	}
	for _, list := range lists {
		if at := slices.IndexFunc(*list, func(remark Remark) bool { return remark.ID == id }); at >= 0 {
			if *list = slices.Clone(*list); deleting {
				*list = slices.Delete(*list, at, at+1)
			} else {
				(*list)[at].Text = text
			}
			return nil
		}
	}
	if deleting {
		return nil
	}
	return fault.New(fault.NotFound, "this comparison has no such remark").WithField("remarkId").WithNext("get_instrument_comparison")
}
