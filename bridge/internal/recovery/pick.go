package recovery

import (
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// All stands for every item where ids are asked for.
const All = "all"

// Refusal is an item that was asked for and does not come back. Item is nil if the id names none.
type Refusal struct {
	ID      string
	Item    *Item
	Reason  Reason
	Message say.Text
}

func refusalOf(item *Item) Refusal {
	return Refusal{item.ID, item, item.Reason, say.F("%s", item.Message())}
}

// pick returns the items with these ids, and a refusal for each id that names none and never did. No ids mean all
// that a crash took. With anySet, which is for what does not write to Live, they may be of other Sets than the open one.
func (o *Offer) pick(ids []string, anySet bool) (picked []*Item, refused []Refusal, err error) {
	pool := o.Items
	if anySet && len(pool) == 0 {
		pool = o.Elsewhere
	}
	switch {
	case len(ids) == 0:
		picked = slices.DeleteFunc(slices.Clone(pool), func(item *Item) bool { return !item.Source.Crashed() })
		if len(picked) == 0 && len(pool) > 0 {
			err = fault.New(fault.InvalidArgument, `is required, as no crash took this work and it may have been given up on purpose; ask the user, then give ids or ["all"]`).
				WithField("items").WithNext("resume_session")
		}
		return picked, nil, err
	case slices.Contains(ids, All):
		return pool, nil, nil
	}
	ids = splitIDs(ids)
	asked := map[string]bool{}
	for _, id := range ids {
		asked[id] = true
	}
	byStem := map[string]*Item{}
	for _, item := range slices.Concat(o.Items, o.Elsewhere) {
		if byStem[item.ID[:stemLength]] = item; asked[item.ID] {
			picked = append(picked, item)
			delete(asked, item.ID)
		}
	}
	for _, id := range ids {
		if !asked[id] {
			continue
		}
		delete(asked, id)
		if item := byStem[id[:min(len(id), stemLength)]]; item != nil && item.Kind == Value {
			changed := *item
			changed.ID = id
			changed.byHand(ChangedSince)
			refused = append(refused, refusalOf(&changed))
		} else if !o.settled[id] {
			refused = append(refused, Refusal{ID: id, Reason: NoSuchItem, Message: say.F("Not brought back: %s, as %s.", live.Quote(id), reasonWords[NoSuchItem])})
		}
	}
	return picked, refused, nil
}

// joinIDs makes one id of several, for a change that stands for them all.
func joinIDs(ids []string) string { return strings.ReplaceAll(strings.Join(ids, "-"), "-item_", "-") }

func splitIDs(joined []string) (ids []string) {
	for _, id := range joined {
		if strings.HasPrefix(id, "item_") {
			ids = append(ids, strings.Split(strings.ReplaceAll(id, "-", "-item_"), "-")...)
		} else {
			ids = append(ids, id)
		}
	}
	return ids
}

// refusedError returns the error for a request of which nothing can be done, or nil if nothing was refused.
func refusedError(refused []Refusal) error {
	if len(refused) == 0 {
		return nil
	}
	code, message := fault.NotEligible, refused[0].Message
	if refused[0].Reason == NoSuchItem {
		code = fault.NotFound
	}
	if more := len(refused) - 1; more > 0 {
		message = say.F("%s Nor can %s come back.", message, live.Count(more, "other item"))
	}
	return fault.New(code, "%s", message).WithField("items").WithNext("resume_session")
}
