package handles

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
)

// binding ties the tracks of one epoch to those of its Set's file. Its JSON is part of the stored format.
type binding struct {
	// Tracks keeps deleted tracks too. Each Key is that of the first save that had the track.
	Tracks map[live.TrackID]live.Bound `json:"tracks"`
	// SavedAt is when the newest file that was seen while the epoch lasted was written.
	SavedAt time.Time `json:"savedAt"`
}

func (b *binding) References() (refs References) {
	for _, bound := range b.Tracks {
		refs.Readings = append(refs.Readings, ReadingID(bound.Key))
	}
	return refs
}

var bindings = Shelf[binding]{Kind: "binding", Private: true}

func bindingID(epoch live.Epoch) string { return bindings.Kind + "_" + string(epoch) }

// bindingOf returns an empty binding for an epoch that has none.
func bindingOf(from Reader, epoch live.Epoch) (binding, error) {
	h, err := bindings.Get(from, bindingID(epoch))
	if err == nil {
		return h.Body, nil
	} else if fault.Is(err, fault.NotFound) {
		err = nil
	}
	return binding{Tracks: map[live.TrackID]live.Bound{}}, err
}

// update gives a stored reading what has been learnt since: a track is tied to a file only once it has been saved.
func (b binding) update(set *live.Set) {
	for i := range set.Tracks {
		track := &set.Tracks[i]
		if bound, known := b.Tracks[track.ID]; known && bound.Identity != track.Saved.Identity {
			track.Saved = bound
		}
	}
}

// take ties tracks to those of a file, unless either has been tied already.
func (b binding) take(found map[live.TrackID]*live.Track, file *SetFile) {
	claimed := claimedIn(b.Tracks)
	for id, saved := range found {
		if identity := file.Identities[saved.ID]; b.Tracks[id].Identity == "" && !claimed[identity] {
			b.Tracks[id] = live.Bound{Line: file.Line, Identity: identity}
		}
	}
}

func claimedIn(known map[live.TrackID]live.Bound) map[string]bool {
	claimed := map[string]bool{}
	for _, bound := range known {
		claimed[bound.Identity] = true
	}
	return claimed
}

// lastBinding is the binding that was last used.
type lastBinding struct {
	mu    sync.Mutex
	epoch live.Epoch
	binding
}

// bindingOf returns an epoch's binding, which must not be changed. If it cannot be read it is empty, so that less is proved.
func (o *Observer) bindingOf(epoch live.Epoch) binding {
	o.lastBinding.mu.Lock()
	defer o.lastBinding.mu.Unlock()
	if o.lastBinding.epoch == epoch {
		return o.lastBinding.binding
	}
	stored, _ := bindingOf(o.store, epoch)
	return stored
}

// FirstSaved ties a track to the first save of its epoch that had it. It is the zero value if none has.
func (o *Observer) FirstSaved(id live.TrackID) live.Bound {
	return o.bindingOf(live.EpochOf(id)).Tracks[id]
}

// Bind looks at a Set's file, and sets [live.Track.Saved] on each track that is proved to be in it. Every
// reading in full goes through it. While the file cannot be read, its last good reading serves.
func (o *Observer) Bind(set *live.Set) *SetFile {
	file := o.File(set.Song.Path)
	if file.Set == nil {
		return file
	}
	o.mu.Lock()
	first := o.first
	o.mu.Unlock()
	o.lastBinding.mu.Lock()
	defer o.lastBinding.mu.Unlock()
	if o.lastBinding.epoch != set.Epoch {
		stored, err := bindingOf(o.store, set.Epoch)
		if err != nil {
			return file
		}
		o.lastBinding.epoch, o.lastBinding.binding = set.Epoch, stored
	}
	known := o.lastBinding.binding
	next := binding{Tracks: maps.Clone(known.Tracks), SavedAt: known.SavedAt}
	var openedAt time.Time
	if conn := o.link.Conn(set.Epoch); conn != nil {
		if openedAt = conn.AnnouncedAt.Time(); file.WrittenAt.After(next.SavedAt) {
			next.SavedAt = file.WrittenAt
		}
	}
	if slices.ContainsFunc(set.Tracks, func(t live.Track) bool { return known.Tracks[t.ID].Identity == "" }) {
		next.take(provedByOutline(first, set, file, openedAt), file)
	}
	found := bindTracks(set, file, next.Tracks, o.store)
	for i := range set.Tracks {
		track := &set.Tracks[i]
		saved := found[track.ID]
		// A reading from before a save cannot tell a track from a copy that has taken its place.
		if saved == nil || set.At.Before(file.WrittenAt) && known.Tracks[track.ID].Excludes(live.Bound{Line: file.Line, Identity: file.Identities[saved.ID]}) {
			track.Saved = known.Tracks[track.ID]
			track.Saved.Key = ""
			continue
		}
		track.Saved = live.Bound{Line: file.Line, Identity: file.Identities[saved.ID]}
		if track.Content != nil && sameDevices(saved, track) {
			track.Saved.Key = file.keys[saved.ID]
		}
		if was := known.Tracks[track.ID]; was.Identity != track.Saved.Identity || was.Key == "" {
			next.Tracks[track.ID] = track.Saved
		}
	}
	if !maps.Equal(next.Tracks, known.Tracks) || !next.SavedAt.Equal(known.SavedAt) {
		err := o.store.Update(func(tx *Tx) error { return bindings.Put(tx, &Handle[binding]{ID: bindingID(set.Epoch), Body: next}) })
		if o.note(err); err == nil {
			o.lastBinding.binding = next
		}
	}
	return file
}

// bindTracks finds tracks of Live in a file. One that was found before stays so, whatever has been done to it
// since. The others go by their tags, by their places if the whole file agrees with Live, or else one by one.
func bindTracks(set *live.Set, file *SetFile, known map[live.TrackID]live.Bound, contents diff.Contents) map[live.TrackID]*live.Track {
	found, taken := map[live.TrackID]*live.Track{}, map[*live.Track]bool{}
	byIdentity := grouped(file.Set.Where(anyTrack), func(t *live.Track) string { return file.Identities[t.ID] })
	bind := func(track, saved *live.Track) {
		if found[track.ID] == nil && !taken[saved] && track.Kind == saved.Kind {
			found[track.ID], taken[saved] = saved, true
		}
	}
	for _, track := range set.Where(anyTrack) {
		for _, saved := range byIdentity[known[track.ID].Identity] {
			bind(track, saved)
		}
	}
	if len(found) == len(set.Tracks) || len(found) == len(file.Set.Tracks) {
		return found
	}
	claimed := claimedIn(known)
	for saved, match := range Pair(file.Set, set, Clues{Weakest: diff.ByTag}).Pairs {
		// A copy that has outlived a track carries its tag too.
		if match.Basis == diff.ByTag && !claimed[file.Identities[saved]] {
			bind(set.Track(match.Now), file.Set.Track(saved))
		}
	}
	whole := len(set.Tracks) == len(file.Set.Tracks)
	for i := 0; whole && i < len(set.Tracks); i++ {
		track, saved := &set.Tracks[i], &file.Set.Tracks[i]
		whole = found[track.ID] == saved || found[track.ID] == nil && !taken[saved] && agrees(contents, saved, track)
	}
	for i := 0; whole && i < len(set.Tracks); i++ {
		bind(&set.Tracks[i], &file.Set.Tracks[i])
	}
	free := grouped(file.Set.Where(func(t *live.Track) bool { return !taken[t] }), kindAndName)
	for key, namesakes := range grouped(set.Where(func(t *live.Track) bool { return found[t.ID] == nil }), kindAndName) {
		if key == string(live.MainTrack) && len(free[key]) == 1 {
			bind(namesakes[0], free[key][0])
		}
		for track, saved := range withoutTwins(contents, namesakes, free[key]) {
			bind(track, saved)
		}
	}
	return found
}

// withoutTwins pairs tracks of one name that agree with each other and with no other. One that was not read in full may be anyone's twin.
func withoutTwins(contents diff.Contents, tracks, saved []*live.Track) map[*live.Track]*live.Track {
	if len(tracks) > len(saved) {
		return nil // a copy has been made, and the one that still agrees may be that, if its source was edited since
	}
	pairs, suitors := map[*live.Track]*live.Track{}, map[*live.Track]int{}
	for _, track := range tracks {
		if track.Content == nil {
			return nil
		}
		agreeing := slices.DeleteFunc(slices.Clone(saved), func(each *live.Track) bool { return !agrees(contents, each, track) })
		for _, each := range agreeing {
			suitors[each]++
		}
		if len(agreeing) == 1 {
			pairs[track] = agreeing[0]
		}
	}
	maps.DeleteFunc(pairs, func(_, each *live.Track) bool { return suitors[each] > 1 })
	return pairs
}

// agrees reports whether a track has the name, clips, notes and devices of a saved one. Switches and faders say nothing of which track it is.
func agrees(contents diff.Contents, saved, track *live.Track) bool {
	if track.Kind == live.MainTrack || saved.Kind != track.Kind {
		return saved.Kind == track.Kind
	}
	return track.Content != nil && len(saved.Clips) == len(track.Clips) && (saved.Tag == "" || saved.Tag.Kin(track.Tag)) &&
		!differIn(diff.Tracks(contents, saved, track), diff.Name, diff.Clip, diff.ClipName, diff.Notes, diff.Device)
}

// sameDevices reports whether what a file says of a track's devices is still about the ones that it has.
func sameDevices(saved, track *live.Track) bool {
	was, now := *saved, *track
	was.Clips, now.Clips = nil, nil
	return !differIn(diff.Tracks(nil, &was, &now), diff.Device, diff.DeviceName, diff.DeviceOrder, diff.Chain)
}

func differIn(result diff.Result, fields ...diff.Field) bool {
	return slices.ContainsFunc(result.Changes, func(c diff.Change) bool { return slices.Contains(fields, c.Field) })
}
