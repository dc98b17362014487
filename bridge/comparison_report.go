package bridge

import (
	"cmp"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/comparison"
)

// sidesOf words what a view has at hand, which is all that a press needs.
func sidesOf(view *comparison.View) api.Comparison {
	record := &view.Body
	out := api.Comparison{
		ComparisonID: view.ID, Name: record.Name, Status: string(view.Status), Reason: view.Reason.Full, SetPath: record.Set.Path,
		Selected: orNil(string(view.Selected())), RestoreMutes: map[string]bool{}, RestorationBasis: string(record.Basis),
		ReadinessErrors: view.ReadinessErrors(), Remarks: remarksOf(record.Remarks),
		Winner: orNil(string(record.Winner)), Replaces: record.Replaces, ReplacedBy: record.ReplacedBy,
		SetName: setName(record.Set.Path), Kept: record.Kept != nil && record.Kept.Done, RemarkCount: len(record.Remarks),
		CreatedAt: view.CreatedAt, FinishedAt: orNil(record.FinishedAt), ObservedAt: orNil(view.ObservedAt),
	}
	for i := range view.Sides {
		side := &view.Sides[i]
		if out.RemarkCount += len(side.Remarks); side.Letter == comparison.Original {
			out.Original = sideOf(view, side)
		} else {
			out.Alternatives = append(out.Alternatives, sideOf(view, side))
		}
		if !side.Discarded && side.State != comparison.NotStarted {
			out.RestoreMutes[string(side.Letter)] = side.RestoreMute
		}
	}
	return out
}

// comparisonOf words a view for clients. It never waits for Live.
func (b *Bridge) comparisonOf(view *comparison.View) api.Comparison {
	out := sidesOf(view)
	for _, each := range view.Fairness() {
		out.Fairness = append(out.Fairness, api.Unfairness{
			Kind: string(each.Flaw), Letter: string(each.Letter), Cause: string(each.Cause), Message: each.Message, Next: each.Next,
		})
	}
	for _, letter := range view.Body.RunnersUp() {
		out.RunnersUp = append(out.RunnersUp, string(letter))
	}
	b.tellSaved(view, &out)
	b.addLevels(view, &out)
	out.BlindTests = each(view.Body.BlindTests, blindResultOf)
	return out
}

func sideOf(view *comparison.View, side *comparison.SideView) api.Side {
	preset, path := side.Sound()
	out := api.Side{
		Letter: string(side.Letter), Name: side.Name, State: string(side.State), Cause: string(side.Cause), Reason: side.Reason,
		Sound: side.SoundName(), Recipe: recipeOf(side.Recipe),
		Missing: side.Missing || side.Discarded, Discarded: side.Discarded, Preset: orNil(preset), BrowserPath: path,
		Remarks: remarksOf(side.Remarks), Favourite: side.Favourite, Rejected: side.Rejected,
	}
	if view.Known(side) {
		out.TrackID, out.Mute = new(api.TrackID(side.Ref.ID)), new(side.Mute)
		if side.Clip != nil {
			out.ClipID = new(api.ClipID(side.Clip.ID))
		} else if view.Set == nil {
			out.ClipID = orNil(api.ClipID(side.Part.ID))
		}
	}
	for _, likely := range side.Likely {
		track := api.LikelyTrack{TrackID: api.TrackID(likely.Track.ID), Name: likely.Track.Name, Evidence: likely.Evidence}
		if likely.Clip != nil {
			track.ClipID = new(api.ClipID(likely.Clip.ID))
		}
		out.LikelyTracks = append(out.LikelyTracks, track)
	}
	return out
}

func recipeOf(recipe *comparison.Recipe) *api.Candidate {
	if recipe == nil {
		return nil
	}
	out := &api.Candidate{From: string(cmp.Or(recipe.From, comparison.Original)), BrowserPath: recipe.Path, Bypass: recipe.Bypass}
	for _, setting := range recipe.Parameters {
		out.Parameters = append(out.Parameters, api.RecipeSetting(setting))
	}
	return out
}

func remarksOf(remarks []comparison.Remark) []api.Remark {
	return each(remarks, func(remark comparison.Remark) api.Remark { return api.Remark(remark) })
}
