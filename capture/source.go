package capture

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Side is a side of a comparison that a capture may hear. Its JSON is part of the stored format.
type Side struct {
	ComparisonID string       `json:"comparisonId"`
	Letter       string       `json:"letter"`
	Sound        string       `json:"sound"`
	Track        live.TrackID `json:"track"`
	// Heard is true if it was on at any time during the take.
	Heard bool `json:"heard,omitempty"`
}

// read returns the open Set with the section and the track that a request names. With an error, it has no Set.
func (d *Deck) read(ctx context.Context, request Request) (now situation, err error) {
	var open *live.Set
	if request.Section.Given() {
		now.section, now.parts = &section.Section{}, d.Observer.Parts
		open, *now.section, err = section.Read(ctx, d.Observer, request.Section)
	} else {
		open, err = d.Observer.Outline(ctx)
	}
	if err != nil {
		return situation{}, err
	}
	if now.open = open; request.Track == "" {
		return now, nil
	}
	if _, err := live.ParseID[live.TrackID]("trackId", string(request.Track)); err != nil {
		return situation{}, err
	}
	switch source := open.Track(request.Track); {
	case source == nil:
		return situation{}, live.Stale("trackId", request.Track, open.Epoch)
	case source.Kind != live.MainTrack:
		if err := d.Observer.Fill(ctx, open, source); err != nil {
			return situation{}, err
		}
		now.source = open.Track(request.Track)
	}
	return now, nil
}

// recordable refuses a track that Live offers no audio from.
func recordable(source *live.Track) error {
	if source.Kind == live.MIDITrack && !slices.ContainsFunc(source.Content.Devices, func(d live.Device) bool { return d.Type == live.Instrument }) {
		return fault.New(fault.NotEligible, "%s has no instrument, so it has no audio to record", live.Quote(source.Name)).WithField("trackId")
	}
	return nil
}

// sidesIn returns those of the sides whose sound can reach a recording of source, which is nil for Live's output.
func sidesIn(open *live.Set, source *live.Track, sides []Side) (found []Side) {
	for _, side := range sides {
		track := open.Track(side.Track)
		// Post FX comes before the mute. A return is fed by whatever is on.
		side.Heard = track == source
		for source != nil && source.Kind != live.ReturnTrack && track != nil && track != source {
			track = open.Track(track.GroupID)
		}
		if track != nil {
			found = append(found, side)
		}
	}
	return found
}
