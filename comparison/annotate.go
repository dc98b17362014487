package comparison

import (
	"strings"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live/fault"
)

// maxRemarks bounds the remarks on one side, or on the whole, as every report carries them all.
const maxRemarks = 200

// Opinion is what someone thinks of a side, or with no Letter of the whole. What is empty or nil is left alone.
type Opinion struct {
	Letter, Remark, Client string
	Favourite, Rejected    *bool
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
	case text == "" && !judges:
		return fault.New(fault.InvalidArgument, "is required, unless favourite or rejected is given").WithField("remark")
	case judges && !lettered:
		return fault.New(fault.InvalidArgument, "is required with favourite or rejected").WithField("letter")
	case is(o.Favourite) && is(o.Rejected):
		return fault.New(fault.InvalidArgument, "a favourite cannot be rejected as well").WithField("rejected")
	}
	remarks := &h.Body.Remarks
	if lettered {
		named, err := newView(h, Offline, "").Named("letter", o.Letter)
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
		*remarks = append(*remarks, Remark{text, o.Client, time.Now().UTC()})
	}
	return nil
}
