package comparison

import (
	"slices"

	"github.com/reprise-live/reprise/live"
)

// versionsKept bounds how many states of a clip are remembered. A saved Set may hold any of them.
const versionsKept = 8

// ClipRef remembers the clip to play. A clip carries no tag, so once its id is dead it is looked for by its content.
type ClipRef struct {
	ID live.ClipID `json:"id"`
	// Versions holds what the clip has been seen to contain, newest first.
	Versions []ClipVersion `json:"versions"`
	// Name and Slot only choose among clips of the right content. Slot is nil in the Arrangement.
	Name string `json:"name"`
	Slot *int   `json:"slot"`
	// StartBeats is its place in the Arrangement.
	StartBeats live.Beats `json:"startBeats,omitempty"`
}

// ClipVersion is one state of a clip. Notes is empty for a clip that has none.
type ClipVersion struct {
	Content live.Digest `json:"content"`
	Notes   live.Digest `json:"notes,omitempty"`
}

// note records a clip, read in full, as the one that is meant.
func (r *ClipRef) note(clip *live.Clip) {
	now := ClipVersion{Content: clip.Digest}
	if clip.NoteCount > 0 {
		now.Notes = clip.NotesDigest
	}
	var versions []ClipVersion
	if !clip.NotesUnread { // its digests would fit any clip with as many notes
		versions = append(versions, now)
	}
	for _, earlier := range r.Versions {
		if earlier != now && len(versions) < versionsKept {
			versions = append(versions, earlier)
		}
	}
	*r = ClipRef{ID: clip.ID, Versions: versions, Name: clip.Name, Slot: clip.Slot, StartBeats: clip.StartBeats}
}

// find returns the clip on a track that was read in full, or nil if none, or more than one, could be it.
func (r *ClipRef) find(track *live.Track) *live.Clip {
	if clip := track.Clip(r.ID); clip != nil {
		return clip
	}
	var alike []*live.Clip
	for i := range track.Clips {
		if clip := &track.Clips[i]; (clip.Slot == nil) == (r.Slot == nil) && (r.sameContent(clip) || r.sameNotes(clip)) {
			alike = append(alike, clip)
		}
	}
	alike = narrowed(alike, r.sameContent)
	alike = narrowed(alike, func(c *live.Clip) bool { return r.Slot != nil && *c.Slot == *r.Slot && c.Name == r.Name })
	alike = narrowed(alike, func(c *live.Clip) bool { return c.Name == r.Name })
	alike = narrowed(alike, func(c *live.Clip) bool { return r.Slot != nil && *c.Slot == *r.Slot })
	if len(alike) != 1 {
		return nil
	}
	return alike[0]
}

func (r *ClipRef) sameContent(clip *live.Clip) bool {
	return slices.ContainsFunc(r.Versions, func(v ClipVersion) bool { return v.Content == clip.Digest })
}

func (r *ClipRef) sameNotes(clip *live.Clip) bool {
	return slices.ContainsFunc(r.Versions, func(v ClipVersion) bool { return v.Notes != "" && v.Notes == clip.NotesDigest })
}

// narrowed keeps the clips that pass, unless none does.
func narrowed(clips []*live.Clip, keep func(*live.Clip) bool) []*live.Clip {
	if kept := slices.DeleteFunc(slices.Clone(clips), func(c *live.Clip) bool { return !keep(c) }); len(kept) > 0 {
		return kept
	}
	return clips
}

// clipAt returns the track's clip in a slot, or with none at a time in the Arrangement, or nil.
func clipAt(track *live.Track, slot *int, start live.Beats) *live.Clip {
	at := slices.IndexFunc(track.Clips, func(c live.Clip) bool {
		if slot == nil || c.Slot == nil {
			return slot == c.Slot && c.StartBeats == start
		}
		return *c.Slot == *slot
	})
	if at < 0 {
		return nil
	}
	return &track.Clips[at]
}

// clipToPlay returns the clip that is meant when none is named: the one that is playing, or else the first. It may be nil.
func clipToPlay(track *live.Track) *live.Clip {
	if len(track.Clips) == 0 {
		return nil
	}
	return &track.Clips[max(0, slices.IndexFunc(track.Clips, func(c live.Clip) bool { return c.Playing }))]
}
