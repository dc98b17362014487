package agent

import (
	"fmt"
	"os"
	"path/filepath"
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
	{api.AddComparisonCandidates.Name, 4, onComparison((*agent).addCandidates)},
	{api.LoadBrowserItem.Name, 3, onComparison((*agent).load)},
	{api.KeepCandidate.Name, 4, onComparison((*agent).keep)},
	{judge.OSCPress, 6, onComparison((*agent).pressOverOSC)},
	{api.RevertOperation.Name, 6, (*agent).revert},
	{api.RecoverWork.Name, 5, (*agent).recoverWork},
	{api.GetChanges.Name, 8, (*agent).changes},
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
	{api.Stop.Name, 1, (*agent).ask},
	{api.GetTimeline.Name, 1, (*agent).ask},
	{api.GetActiveComparison.Name, 1, (*agent).ask},
	{api.GetFileAccess.Name, 1, (*agent).ask},
	{api.SetWatch.Name, 1, (*agent).restTimeline},
	{api.NoteCaptureExport.Name, 1, (*agent).export},
	{api.SaveCheckpoint.Name, 1, (*agent).saveCheckpoint},
	{api.ResumeSession.Name, 3, func(a *agent, _ string) { a.resume() }},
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

// ask calls an operation that needs no arguments and no confirmation.
func (a *agent) ask(operation string) { a.call(operation, judge.Args{}) }

// newName is unique in a round, so the judge can tell one intention from another.
func (a *agent) newName() string {
	a.named++
	return fmt.Sprintf("%s #%d", a.Name, a.named)
}

func (a *agent) tracks() []api.TrackSummary { return a.tracksOf("midi", "audio") }

// tracksOf lists the tracks of some kinds in a random order. A read that fails leaves nothing to work on.
func (a *agent) tracksOf(kinds ...string) []api.TrackSummary {
	list, _ := client.Call(a.ctx, a.daemon, api.ListTracks, api.None{})
	tracks := slices.DeleteFunc(list.Tracks, func(t api.TrackSummary) bool { return !slices.Contains(kinds, t.Kind) })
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

func (a *agent) capture(operation string) {
	args := judge.Args{Name: a.newName(), Beats: pick[api.Beats](a, 2, 4, 12), DisarmOthers: !a.oneIn(5), SectionInput: a.section()}
	if parts := a.parts(); len(parts) > 0 && a.oneIn(3) {
		args.TrackID = parts[0].TrackID
	}
	a.write(operation, args)
}

// section is mostly none, and else a scene or a stretch of the Arrangement.
func (a *agent) section() (section api.SectionInput) {
	switch a.chance.IntN(8) {
	case 0:
		section.StartBeats, section.EndBeats = new(4.0), new(12.0)
	case 1, 2:
		if found, _ := client.Call(a.ctx, a.daemon, api.GetSessionOrientation, api.None{}); len(found.Sections) > 0 { // none, if it fails
			section.SectionID = pick(a, found.Sections...).SectionID
		}
	}
	return section
}

func (a *agent) release(operation string) {
	for _, each := range a.call(api.GetLiveAudioCapture.Name, judge.Args{Limit: 4}).Captures {
		if !each.Released && a.oneIn(2) {
			a.write(operation, judge.Args{CaptureID: each.CaptureID, Cancel: a.oneIn(2), RemoveTrack: a.oneIn(2)})
		}
	}
}

// export copies each kept capture out of the home, and says so. A copy that could not be made is for the daemon to refuse.
func (a *agent) export(operation string) {
	for _, each := range a.call(api.GetLiveAudioCapture.Name, judge.Args{Limit: 4}).Captures {
		if each.Retained != nil {
			path := filepath.Join(a.Dir, a.newName()+filepath.Ext(each.Retained.Path))
			if audio, err := os.ReadFile(each.Retained.Path); err == nil {
				_ = os.WriteFile(path, audio, 0o600)
			}
			a.call(operation, judge.Args{CaptureID: each.CaptureID, Path: path})
		}
	}
}

func (a *agent) setTrack(operation string) {
	tracks := a.tracks()
	if len(tracks) == 0 {
		return
	}
	args := judge.Args{TrackID: tracks[0].TrackID}
	switch a.chance.IntN(10) {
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
	case 7:
		args.Pan = new(2*a.chance.Float64() - 1)
	case 8:
		for _, target := range a.tracksOf("return") {
			args.Sends = []api.SendSetting{{ReturnID: target.TrackID, Db: new(api.Decibels(-24 * a.chance.Float64()))}}
		}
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
	if args.ClipID == "" {
		args.SectionInput = a.section()
		args.Loop = args.StartBeats != nil
	}
	a.write(operation, args)
}
