package ledger

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// LeftoverKind says what was left behind.
type LeftoverKind string

// The kinds of leftover.
const (
	// HeldValue is a value that was not put back.
	HeldValue LeftoverKind = "value"
	// TemporaryTrack is a track that was not deleted, and is still as Reprise made it.
	TemporaryTrack LeftoverKind = "track"
	// ArmedCopy is a duplicate of a track, made while Reprise had that armed. It is the producer's, so it is never disarmed unasked.
	ArmedCopy LeftoverKind = "armed_copy"
)

// Leftover is one thing that a lease left behind.
type Leftover struct {
	Kind LeftoverKind
	// Hold is the value. For a TemporaryTrack it has only TrackName and Tag.
	live.Hold
	// Seen is true if Live is proved to have it now. Of is then the current id, and Track is the track, if there is one.
	Seen  bool
	Track *live.Track
	Loan  *Loan
}

// Left is all that has been left behind in a Set.
type Left struct {
	Leftovers []Leftover
	// InFile names the operations during which the open Set was last saved. Its file has what they have since put back.
	InFile []string
}

// Of returns the leftovers of the operation or handle with this id.
func (l Left) Of(id string) []Leftover {
	return slices.DeleteFunc(slices.Clone(l.Leftovers), func(each Leftover) bool { return !each.Loan.Of(id) })
}

// Leftovers checks the loans against the open Set, which is nil if Live gave none. Temporary tracks
// are found only where the reading has them in full. A loan that can leave nothing more is closed.
func (l Ledger) Leftovers(open *live.Set) (Left, error) {
	var left Left
	found, err := l.loansFor(open)
	var changed []*handles.Handle[Loan]
	for _, h := range found {
		loan := &h.Body
		s := search{loan: loan, open: open, set: l.Observer.Follow(loan.Set)}
		s.file = l.Observer.File(s.set.Path)
		s.run()
		left.Leftovers = append(left.Leftovers, s.found...)
		if s.sameEpoch() && s.inFile() {
			left.InFile = append(left.InFile, loan.Operation)
		}
		if open == nil || s.incomplete || open.At.Before(h.CreatedAt) {
			continue
		}
		wasOpen, wasCleanIn := h.Open, loan.CleanIn
		if h.Open = !s.settle(); h.Open != wasOpen || loan.CleanIn != wasCleanIn {
			changed = append(changed, h)
		}
	}
	l.keep(changed)
	return left, err
}

// loansFor returns the open loans, and any other that the Set's marks name.
func (l Ledger) loansFor(open *live.Set) ([]*handles.Handle[Loan], error) {
	found, err := loans.Open(l.Store)
	if err != nil || open == nil {
		return found, err
	}
	for _, lease := range open.Song.MarkedLeases() {
		if slices.ContainsFunc(found, func(h *handles.Handle[Loan]) bool { return h.Body.Lease == lease }) {
			continue
		}
		if h, err := loans.Get(l.Store, string(lease)); err == nil {
			found = append(found, h)
		} else if err = ignoreNotFound(err); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// keep stores what a search has learnt. If the disk will not take it, the next search learns it again.
func (l Ledger) keep(changed []*handles.Handle[Loan]) {
	if len(changed) == 0 {
		return
	}
	_ = l.Store.Update(func(tx *handles.Tx) error {
		for _, learnt := range changed {
			if err := loans.Change(tx, learnt.ID, func(h *handles.Handle[Loan]) error {
				h.Open, h.Body.CleanIn, h.Body.CleanAt = learnt.Open, learnt.Body.CleanIn, learnt.Body.CleanAt
				return nil
			}); err != nil {
				return err
			}
		}
		return nil
	})
}

// search looks for what is left of one loan.
type search struct {
	loan *Loan
	// set is the loan's Set where it is now, and file is the one at that path.
	set  handles.SetRef
	file *handles.SetFile
	open *live.Set

	found []Leftover
	// incomplete is true if the reading lacked something that had to be looked at.
	incomplete bool
}

func (s *search) sameEpoch() bool { return s.open != nil && s.open.Epoch == s.set.Epoch }

// inFile reports whether the Set's file was saved with any of the loan in it.
func (s *search) inFile() bool { return s.file.Keeps(s.loan.lent(s.loan.EndedAt)) }

func (s *search) run() {
	loan := s.loan
	if s.open == nil {
		s.suppose()
		return
	}
	for _, track := range loan.Tracks {
		if loan.Failed || !s.sameEpoch() {
			s.findTrack(track)
		}
	}
	for i, hold := range slices.Concat(loan.Owed, loan.Returned) {
		// A temporary track stands for its own values.
		if !slices.ContainsFunc(s.found, func(l Leftover) bool { return l.Kind == TemporaryTrack && l.Tag == hold.Tag }) {
			s.findValue(hold, i < len(loan.Owed))
		}
	}
}

// suppose lists what may be there when Live cannot be asked.
func (s *search) suppose() {
	loan := s.loan
	holds := loan.Owed
	switch {
	case loan.Dismissed:
		return
	case s.inFile():
		holds = slices.Concat(holds, loan.Returned)
	case loan.CleanIn != "":
		return
	}
	for _, track := range loan.Tracks {
		s.add(Leftover{Kind: TemporaryTrack, Hold: live.Hold{TrackName: track.name(), Tag: track.Tag}})
	}
	for _, hold := range holds {
		s.add(Leftover{Kind: HeldValue, Hold: hold})
	}
}

func (s *search) add(left Leftover) {
	if left.Loan = s.loan; left.Seen && left.Kind != ArmedCopy || !s.loan.Dismissed {
		s.found = append(s.found, left)
	}
}

// findTrack needs no proof of the Set, as no other operation ever had the track's tag.
func (s *search) findTrack(made temporaryTrack) {
	switch track := handles.ByTag(s.open, made.Tag); {
	case track == nil:
	case track.Content == nil:
		s.incomplete = true
	case made.unedited(track):
		s.add(Leftover{Kind: TemporaryTrack, Hold: live.Hold{TrackName: track.Name, Tag: made.Tag}, Seen: true, Track: track})
	}
}

// findValue goes by the Set's marks, which the script takes away once a value is put back or seen to change.
// So the same value set later by the producer is no leftover, and a marked one is, in a copy of the Set too.
func (s *search) findValue(hold live.Hold, owed bool) {
	marked := s.open.Song.Marked(s.loan.Lease, hold.Tag, hold.Name) && (owed || !s.sameEpoch())
	// Live's crash recovery brings values back without tags or marks.
	unprovable := owed && !s.set.Relate(s.open).Proved() && s.set.MayBe(s.open)
	doubtful := (marked || unprovable) && s.loan.CleanIn != s.open.Epoch
	if hold.Of == live.TheSong {
		if value, _ := s.open.Song.Value(hold.Name); (marked || doubtful) && hold.Held.Equals(value) {
			s.add(Leftover{Kind: HeldValue, Hold: hold, Seen: marked})
		}
		return
	}
	own, _ := (&handles.TrackRef{ID: live.TrackID(hold.Of), Tag: hold.Tag}).Find(s.open)
	for _, track := range s.open.Where(func(t *live.Track) bool {
		return t == own || t.Name == hold.TrackName || t.Tag != "" && t.Tag == hold.Tag
	}) {
		value, shown := track.Value(hold.Name)
		here := hold
		here.Of, here.TrackName = string(track.ID), track.Name
		switch {
		case !shown:
			s.incomplete = true
		case !hold.Held.Equals(value):
		case track == own && marked:
			s.add(Leftover{Kind: HeldValue, Hold: here, Seen: true, Track: track})
		case track != own && track.Tag != "" && track.Tag == hold.Tag && hold.Name == live.FactArm && track.Armed():
			s.add(Leftover{Kind: ArmedCopy, Hold: here, Seen: true, Track: track})
		case doubtful && (own == nil && !s.sameEpoch() || track == own):
			s.add(Leftover{Kind: HeldValue, Hold: hold}) // a likeness is worth a look, but is never written to
			return
		}
	}
}

// settle notes whether the open Set is free of the loan, and reports whether its file is too, so that nothing can come back.
func (s *search) settle() bool {
	loan := s.loan
	if len(s.found) > 0 {
		loan.CleanIn, loan.CleanAt = "", time.Time{}
		return false
	}
	if s.set.MayBe(s.open) && loan.CleanIn != s.open.Epoch {
		loan.CleanIn, loan.CleanAt = s.open.Epoch, s.open.At
	}
	here := s.set.Relate(s.open) >= handles.SamePath
	if s.file.SavedAt().Before(loan.TakenAt) {
		return here || !loan.Failed || loan.Dismissed
	}
	return here && !s.file.Keeps(loan.lent(loan.CleanAt))
}
