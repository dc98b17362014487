package probe

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// knobs digests a track's mixer and devices as the self-test left them. devices is empty while a load has yet to show.
type knobs struct{ mixer, devices live.Digest }

// knobFacts are what a write reads back so that the journal has a track's knobs, whenever the daemon dies.
func knobFacts[T ~string](track T) []live.Fact {
	return []live.Fact{live.FactOf(track, live.FactMixer), live.FactOf(track, live.FactDevices)}
}

// knobsIn returns, by tag, the knobs of the tracks that trials have made. Only the first reading
// counts, or the first after a load, as a later one may show the producer's edit.
func knobsIn(trials ...*handles.Operation) map[live.Tag]knobs {
	found, tags := map[live.Tag]knobs{}, map[string]live.Tag{}
	for _, trial := range trials {
		for _, write := range trial.Writes {
			if write.Receipt == nil || len(write.Receipt.Values) != len(write.Request.Read) {
				continue
			}
			steps := write.Request.Steps
			if at := slices.IndexFunc(steps, func(step live.Step) bool { return step.As == fresh }); at >= 0 {
				tag := steps[at].Tag
				tags[fresh], tags[string(write.Receipt.Bound[fresh])] = tag, tag
			}
			loads := slices.ContainsFunc(steps, func(step live.Step) bool { return step.Verb == live.VerbLoadItem || step.Verb == live.VerbLoadEffect })
			for i, fact := range write.Request.Read {
				digest, _ := live.As[live.Digest](write.Receipt.Values[i])
				left := found[tags[fact.Of]]
				switch {
				case fact.Name == live.FactMixer && left.mixer == "":
					left.mixer = digest
				case fact.Name == live.FactDevices && loads && left.devices == digest:
					left.devices = ""
				case fact.Name == live.FactDevices && (loads || left.devices == ""):
					left.devices = digest
				default:
					continue
				}
				found[tags[fact.Of]] = left
			}
		}
	}
	return found
}

// facts returns the digests that are known.
func (k knobs) facts() map[live.Property]live.Value {
	facts := map[live.Property]live.Value{}
	for fact, digest := range map[live.Property]live.Digest{live.FactMixer: k.mixer, live.FactDevices: k.devices} {
		if digest != "" {
			facts[fact] = live.ValueOf(digest)
		}
	}
	return facts
}
