package agent

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/judge"
)

// A job is one kind of work, under the name of its operation, and how often it is chosen.
type job struct {
	name   string
	weight int
	do     func(a *agent, operation string)
}

var jobs = []job{
	{api.PrepareInstrumentComparison.Name, 8, (*agent).prepare},
	{api.AdoptInstrumentComparison.Name, 4, (*agent).adopt},
	{api.SelectInstrumentComparison.Name, 12, onComparison((*agent).choose)},
	{api.Press.Name, 16, onComparison((*agent).press)},
	{api.SyncComparisonNotes.Name, 6, onComparison((*agent).sync)},
	{api.DiscardCandidates.Name, 4, onComparison((*agent).overwrite)},
	{api.MatchComparisonLevels.Name, 8, onComparison((*agent).match)},
	{api.CaptureLiveAudio.Name, 6, (*agent).capture},
	{api.FinishLiveAudioCapture.Name, 4, (*agent).release},
	{api.SetTrack.Name, 18, (*agent).setTrack},
	{api.SetDeviceParameters.Name, 8, (*agent).setDevice},
	{api.Play.Name, 4, (*agent).play},
	{api.Stop.Name, 1, func(a *agent, operation string) { a.call(operation, judge.Args{}) }},
	{api.SaveCheckpoint.Name, 1, func(a *agent, operation string) {
		a.call(operation, judge.Args{Objective: "Find a bass", NextAction: a.newName()})
	}},
	{api.ResumeSession.Name, 3, func(a *agent, _ string) { a.recover() }},
}

var sounds = [][]string{
	{"Sounds", "Bass", "Acid Bass.adv"}, {"Sounds", "Bass", "Deep Sub Bass.adv"}, {"Sounds", "Bass", "Finger Bass.adg"},
	{"Sounds", "Bass", "Rubber Bass.adv"}, {"Sounds", "Bass", "Warm Bass.adv"},
	{"Plug-Ins", "VST3", "Example Audio", "Monolith Bass"}, {"User Library", "Presets", "Instruments", "Patchwork.amxd"},
}

func (a *agent) work(favoured string) {
	var deck []job
	for _, each := range jobs {
		if each.name == favoured {
			each.weight += 80
		}
		deck = append(deck, slices.Repeat([]job{each}, each.weight)...)
	}
	chosen := pick(a, deck...)
	chosen.do(a, chosen.name)
}

// newName is unique in a round, so the judge can tell one intention from another.
func (a *agent) newName() string {
	a.named++
	return fmt.Sprintf("%s #%d", a.Name, a.named)
}

// tracks lists the ordinary tracks in a random order. A read that fails leaves nothing to work on.
func (a *agent) tracks() []api.TrackSummary {
	list, _ := client.Call(a.ctx, a.daemon, api.ListTracks, api.None{})
	tracks := slices.DeleteFunc(list.Tracks, func(t api.TrackSummary) bool { return t.Kind != "midi" && t.Kind != "audio" })
	a.chance.Shuffle(len(tracks), func(i, j int) { tracks[i], tracks[j] = tracks[j], tracks[i] })
	return tracks
}

func (a *agent) parts() (parts []api.Part) {
	for _, track := range a.tracks() {
		if track.Kind == "midi" && len(track.Clips) > 0 {
			parts = append(parts, api.Part{TrackID: track.TrackID, ClipID: track.Clips[0].ClipID})
		}
	}
	return parts
}

func (a *agent) comparisons() []api.Comparison {
	return slices.DeleteFunc(a.call(api.GetInstrumentComparison.Name, judge.Args{Limit: 8}).Comparisons,
		func(c api.Comparison) bool { return c.Status == "finished" })
}

func (a *agent) prepare(operation string) {
	parts := a.parts()
	if len(parts) == 0 {
		return
	}
	args := judge.Args{TrackID: parts[0].TrackID, ClipID: parts[0].ClipID, Name: a.newName()}
	for _, at := range a.chance.Perm(len(sounds))[:pick(a, 0, 0, 1, 2)] {
		args.Candidates = append(args.Candidates, api.Candidate{BrowserPath: sounds[at]})
	}
	a.write(operation, args)
}

func (a *agent) adopt(operation string) {
	parts := a.parts()
	if len(parts) < 2 {
		return
	}
	args := judge.Args{Original: &parts[0], Alternative: &parts[1]}
	for _, each := range a.comparisons() {
		if each.Status == "detached" || each.Status == "ambiguous" {
			args.Replaces = each.ComparisonID
		}
	}
	a.write(operation, args)
}

// onComparison makes a job of work on a comparison that is not finished, and starts one if there is none.
func onComparison(do func(*agent, string, api.Comparison)) func(*agent, string) {
	return func(a *agent, operation string) {
		open := a.comparisons()
		if len(open) == 0 {
			a.prepare(api.PrepareInstrumentComparison.Name)
			return
		}
		chosen := pick(a, open...)
		if usable := slices.DeleteFunc(open, unusable); len(usable) > 0 && !a.oneIn(4) {
			chosen = pick(a, usable...)
		}
		if chosen.Status != "attached" && chosen.Status != "offline" && a.oneIn(2) {
			a.write(api.SelectInstrumentComparison.Name, judge.Args{ComparisonID: chosen.ComparisonID, Choice: "restore", Finish: true})
			return
		}
		do(a, operation, chosen)
	}
}

func unusable(c api.Comparison) bool {
	return c.Status != "attached" || c.Original.Missing ||
		!slices.ContainsFunc(c.Alternatives, func(s api.Side) bool { return s.State == "ready" && !s.Missing && !s.Discarded })
}

func (a *agent) letter(c api.Comparison) string {
	return pick(a, append(c.Alternatives, c.Original)...).Letter
}

func (a *agent) choose(operation string, c api.Comparison) {
	a.write(operation, judge.Args{ComparisonID: c.ComparisonID, Choice: pick(a, a.letter(c), a.letter(c), a.letter(c), "restore"), Finish: a.oneIn(6)})
}

func (a *agent) press(operation string, c api.Comparison) {
	for range pick(a, 1, 2, 4) {
		a.call(operation, judge.Args{ComparisonID: c.ComparisonID, Choice: a.letter(c)})
	}
}

// overwrite syncs or discards one candidate, mostly without leave to lose its edits.
func (a *agent) overwrite(operation string, c api.Comparison) {
	if len(c.Alternatives) == 0 {
		return
	}
	args := judge.Args{ComparisonID: c.ComparisonID, Letters: []string{pick(a, c.Alternatives...).Letter}}
	if a.oneIn(3) {
		args.Overwrite = args.Letters
	}
	a.write(operation, args)
}

// sync goes for a side that has drifted, if it is told of one.
func (a *agent) sync(operation string, c api.Comparison) {
	drifted := slices.DeleteFunc(slices.Clone(c.Alternatives), func(s api.Side) bool {
		return !slices.ContainsFunc(c.Fairness, func(u api.Unfairness) bool { return u.Kind == "notes_differ" && u.Letter == s.Letter })
	})
	if len(drifted) > 0 {
		c.Alternatives = drifted
	}
	a.overwrite(operation, c)
}

func (a *agent) match(operation string, c api.Comparison) {
	a.write(operation, judge.Args{ComparisonID: c.ComparisonID, Beats: 5, DisarmOthers: true, Again: a.oneIn(2)})
}

func (a *agent) capture(operation string) {
	a.write(operation, judge.Args{Name: a.newName(), Beats: pick[api.Beats](a, 2, 4, 12), DisarmOthers: !a.oneIn(5)})
}

func (a *agent) release(operation string) {
	for _, each := range a.call(api.GetLiveAudioCapture.Name, judge.Args{Limit: 4}).Captures {
		if !each.Released && a.oneIn(2) {
			a.write(operation, judge.Args{CaptureID: each.CaptureID, Cancel: a.oneIn(2)})
		}
	}
}

func (a *agent) setTrack(operation string) {
	tracks := a.tracks()
	if len(tracks) == 0 {
		return
	}
	args := judge.Args{TrackID: tracks[0].TrackID}
	switch a.chance.IntN(8) {
	case 0, 1:
		args.Name = a.newName()
	case 2, 3:
		args.VolumeDb = new(api.Decibels(-12 * a.chance.Float64()))
	case 4:
		args.Name, args.Mute = a.newName(), new(a.oneIn(2))
	case 5:
		args.Mute = new(a.oneIn(2))
	case 6:
		args.Solo = new(a.oneIn(3))
	default:
		args.Arm = new(a.oneIn(3))
	}
	a.write(operation, args)
}

func (a *agent) setDevice(operation string) {
	for _, each := range a.tracks() {
		track, _ := client.Call(a.ctx, a.daemon, api.GetTrack, api.GetTrackInput{TrackID: each.TrackID}) // no devices, if it fails
		if at := slices.IndexFunc(track.Devices, func(d api.DeviceSummary) bool { return d.Kind == "instrument" }); at >= 0 {
			setting := api.ParameterSetting{Name: "Filter Freq", Value: new(0.4 + a.chance.Float64()/2)}
			a.write(operation, judge.Args{DeviceID: track.Devices[at].DeviceID, Parameters: []api.ParameterSetting{setting}})
			return
		}
	}
}

func (a *agent) play(operation string) {
	var args judge.Args
	if open := a.comparisons(); len(open) > 0 && a.oneIn(2) {
		args.ComparisonID = pick(a, open...).ComparisonID
	} else if parts := a.parts(); len(parts) > 0 && a.oneIn(2) {
		args.ClipID = parts[0].ClipID
	}
	a.write(operation, args)
}
