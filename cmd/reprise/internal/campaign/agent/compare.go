package agent

import (
	"fmt"
	"slices"

	"github.com/hypebeast/go-osc/osc"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/cmd/reprise/internal/campaign/judge"
)

const (
	loopback = "127.0.0.1"
	// filter is the one effect of the demo Set.
	filter = "Auto Filter"
)

var sounds = [][]string{
	{"Sounds", "Bass", "Acid Bass.adv"}, {"Sounds", "Bass", "Deep Sub Bass.adv"}, {"Sounds", "Bass", "Finger Bass.adg"},
	{"Sounds", "Bass", "Rubber Bass.adv"}, {"Sounds", "Bass", "Warm Bass.adv"},
	{"Plug-Ins", "VST3", "Example Audio", "Monolith Bass"}, {"User Library", "Presets", "Instruments", "Patchwork.amxd"},
}

var effects = [][]string{{"Audio Effects", "Reverb", "Small Room.adv"}, {"Audio Effects", "Delay"}}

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
	for range pick(a, 0, 1, 1, 2) {
		args.Candidates = append(args.Candidates, a.recipe())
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
		a.call(operation, judge.Args{ComparisonID: c.ComparisonID, Choice: pick(a, a.letter(c), a.letter(c), a.letter(c), "next")})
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
	a.write(operation, judge.Args{
		ComparisonID: c.ComparisonID, Beats: 5, DisarmOthers: true, Again: a.oneIn(2), Method: pick(a, "", "", "solo"), SectionInput: a.section(),
	})
}

// recipe gives a candidate another instrument, an effect, or the demo bass's filter switched off or moved.
func (a *agent) recipe() api.Candidate {
	recipe := api.Candidate{Name: a.newName()}
	switch a.chance.IntN(8) {
	case 0:
		recipe.Bypass = []string{filter}
	case 1:
		recipe.Parameters = []api.RecipeSetting{{Device: filter, Name: "Frequency", Value: new(0.4 + a.chance.Float64()/2)}}
	case 2, 3:
		recipe.BrowserPath = pick(a, effects...)
	default:
		recipe.BrowserPath = pick(a, sounds...)
	}
	return recipe
}

func (a *agent) addCandidates(operation string, c api.Comparison) {
	recipe := a.recipe()
	recipe.From = a.letter(c)
	a.write(operation, judge.Args{ComparisonID: c.ComparisonID, Candidates: []api.Candidate{recipe}})
}

func (a *agent) load(operation string, c api.Comparison) {
	args := judge.Args{ComparisonID: c.ComparisonID, Letter: a.letter(c), BrowserPath: pick(a, slices.Concat(sounds, effects)...)}
	if a.oneIn(3) {
		args.Overwrite = []string{args.Letter}
	}
	a.write(operation, args)
}

func (a *agent) keep(operation string, c api.Comparison) {
	a.write(operation, judge.Args{
		ComparisonID: c.ComparisonID, Choice: a.letter(c), Level: pick(a, "", "matched", "own"), Discard: pick(a, "", "", "none"),
	})
}

// pressOverOSC presses on the port that the round's daemon says it has open just now.
func (a *agent) pressOverOSC(name string, _ api.Comparison) {
	port, err := client.Call(a.ctx, a.daemon, api.GetOSC, api.None{})
	if err == nil && !port.On {
		port, err = client.Call(a.ctx, a.daemon, api.SetOSC, api.OSCSettings{On: true, Listen: fmt.Sprint(loopback, ":", a.OSCPort)})
	}
	if err != nil || port.Problem != "" {
		return
	}
	for range pick(a, 1, 2, 4) {
		action := pick(a, "1", "2", "3", "next", "previous")
		if a.err = a.transcript.note(name, judge.Args{Choice: action}); a.err != nil {
			return
		}
		_ = osc.NewClient(loopback, a.OSCPort).Send(osc.NewMessage("/reprise/press/" + action)) // a press may be lost
	}
}
