package capture

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

const (
	maxBeats   = 256
	maxSeconds = 300
	// likenessesNamed bounds the warnings about other captures.
	likenessesNamed = 5
)

// Request says what to record.
type Request struct {
	Name  string
	Beats live.Beats
	// Track is the one track to record. With none, it is Live's output.
	Track        live.TrackID
	DisarmOthers bool
}

func (q *Request) check() error {
	// Live trims a track's name, and gives an empty one a name of its own.
	q.Name = strings.TrimSpace(q.Name)
	switch {
	case q.Name == "":
		return fault.New(fault.InvalidArgument, "must not be blank").WithField("name")
	case strings.ContainsFunc(q.Name, unicode.IsControl):
		return fault.New(fault.InvalidArgument, "must not hold control characters").WithField("name")
	case !(q.Beats > 0 && q.Beats <= maxBeats):
		return fault.New(fault.InvalidArgument, "must be above 0 and at most %d", maxBeats).WithField("beats")
	}
	return nil
}

// Record plans a capture.
func (d *Deck) Record(ctx context.Context, writes *guard.Guard, request Request) (*guard.Plan, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	open, source, unseen := d.read(ctx, request.Track)
	if unseen == nil {
		if err := writes.Unresolved(Kind, open); err != nil {
			return nil, err
		}
	} else if !fault.Unanswered(unseen) {
		return nil, unseen
	}
	unreleased, err := Shelf.Open(d.Store)
	if err != nil {
		return nil, err
	}
	for _, h := range unreleased {
		if h.Body.Set = d.Observer.Follow(h.Body.Set); h.Body.holdsName(request.Name, open) {
			return present(h, request, source), nil
		}
	}
	if unseen != nil {
		return nil, unseen
	}
	conn, err := d.Link.Current()
	if err != nil {
		return nil, err
	}
	sides, err := d.Sides(open)
	if err != nil {
		return nil, err
	}
	return planCapture(situation{open, source, conn.Instance, unreleased, sides}, request)
}

// holdsName reports whether asking for a capture of a name is asking for this one again. open is nil if Live gave no answer.
func (c *Capture) holdsName(name string, open *live.Set) bool {
	if c.Name != name || c.judge().Status == Failed {
		return false
	}
	if open == nil {
		return c.Track.ID != "" // until its track is known to have been made, a handle may yet be dropped
	}
	return c.Set.Relate(open) >= handles.SamePath || len(open.Tagged(c.Track.Tag)) > 0
}

// present answers a request whose name is taken, and says how that capture differs from what was asked.
func present(h *Handle, request Request, source *live.Track) *guard.Plan {
	plan := &guard.Plan{Present: true, Kind: Kind, Handle: h.ID, Warnings: []string{fmt.Sprintf(
		"Nothing new is recorded: this is the capture of that name from %s. To record again, finish it or choose another name.",
		h.CreatedAt.Local().Format("2 Jan 2006, 15:04"))}}
	differs := func(when bool, how string, args ...any) {
		if when {
			plan.Warnings = append(plan.Warnings, "It "+fmt.Sprintf(how, args...)+".")
		}
	}
	status := h.Body.judge().Status
	differs(source != nil && source.Name != h.Body.Source || request.Track == "" && h.Body.Source != "", "is of %s", h.Body.subject())
	differs(h.Body.Beats != request.Beats, "is of %g beats, not %g", h.Body.Beats, request.Beats)
	differs(status == Interrupted || status == Partial || status == Cancelled, "has the status %s", status)
	return plan
}

// subject says what is recorded.
func (c *Capture) subject() string {
	if c.Source == "" {
		return "Live's output"
	}
	return live.Quote(c.Source)
}

// situation is what a capture is planned from.
type situation struct {
	open *live.Set
	// source is nil for Live's output.
	source     *live.Track
	instance   link.Instance
	unreleased []*Handle
	sides      []Side
}

func planCapture(now situation, request Request) (*guard.Plan, error) {
	open, unreleased := now.open, now.unreleased
	tempo := open.Song.Tempo
	seconds := request.Beats.Seconds(tempo)
	if seconds > maxSeconds+take.CoverSeconds {
		return nil, fault.New(fault.LimitExceeded, "%g beats last %.0f s at %.5g BPM, and a capture is at most 5 minutes (%d beats)",
			request.Beats, seconds, tempo, int(maxSeconds*tempo/60)).WithField("beats")
	}
	for _, h := range unreleased {
		if h.Body.underWay() && h.Body.Set.Epoch == open.Epoch {
			return nil, fault.New(fault.NotEligible, "the capture %s (`%s`) is still recording", live.Quote(h.Body.Name), h.ID).WithNext(Shelf.Lister)
		}
	}
	if !open.Song.Playing {
		return nil, fault.New(fault.NotEligible, "Live is not playing, so there is nothing to record").WithNext("play")
	}
	capture := Capture{
		Name: request.Name, Process: now.instance.Process, Beats: request.Beats, Tempo: tempo, Lease: guard.NewLease(), Stage: preparing,
		Sides: sidesIn(open, now.source, now.sides),
	}
	input, route := take.Input{Name: request.Name}, "Resampling"
	if source := now.source; source != nil {
		if err := recordable(source); err != nil {
			return nil, err
		}
		input.Source, capture.Source, route = source.ID, source.Name, live.Quote(source.Name)+" at Post FX, before its fader, pan and mute,"
	}
	recorder, err := take.NewRecorder(open, now.instance.Edition, request.DisarmOthers, input)
	if err != nil {
		return nil, err
	}
	capture.Set, capture.Track = recorder.Set, recorder.Tracks[0].TrackRef
	l := &launch{recorder: recorder, handle: &Handle{ID: handles.NewID(Kind), Open: true, Body: capture}, planned: open}
	fire := fmt.Sprintf("Arm it and record %g beats (%.2f s) into its first slot; then Live stops the take and disarms it", request.Beats, seconds)
	if others := recorder.Others(); others != "" {
		fire = fmt.Sprintf("Disarm %s. %s, and arms %s again", others, fire, others)
	}
	return &guard.Plan{
		Summary: fmt.Sprintf("Record %g beats of %s onto a new muted track %s", request.Beats, capture.subject(), live.Quote(request.Name)),
		Steps: []string{
			fmt.Sprintf("Add a muted audio track %s at the end of the Set", live.Quote(request.Name)),
			fmt.Sprintf("Set its input to %s and its monitoring to off", route),
			fire,
		},
		Warnings: warnings(open, unreleased, request), Set: recorder.Set, Kind: Kind, Handle: l.handle.ID,
		Reading: open, Writes: []guard.Write{l.create()}, Run: l.run,
	}, nil
}

func warnings(open *live.Set, unreleased []*Handle, request Request) []string {
	var found []string
	for _, h := range unreleased {
		if c := &h.Body; c.Set.MayBe(open) && len(found) < likenessesNamed {
			found = append(found, fmt.Sprintf("The earlier capture %s (`%s`) may be the same work (%g beats, %s). Finish it once it has served.",
				live.Quote(c.Name), h.ID, c.Beats, c.judge().Status))
		}
	}
	if len(open.Where(func(t *live.Track) bool { return t.Name == request.Name })) > 0 {
		found = append(found, fmt.Sprintf("The Set already has a track called %s; it is left alone, and a second one is added.", live.Quote(request.Name)))
	}
	for _, track := range open.Where(func(t *live.Track) bool { return t.Solo && request.Track == "" }) {
		found = append(found, fmt.Sprintf("%s is soloed, so tracks that are not will be missing from the capture.", live.Quote(track.Name)))
	}
	return found
}
