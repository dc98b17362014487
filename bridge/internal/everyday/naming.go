package everyday

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// named finds the one parameter with a name: as written, or else whatever its case and spacing.
func (k Knobs) named(name string) (*live.Parameter, error) {
	found := k.where(func(other string) bool { return other == name })
	if len(found) == 0 {
		found = k.where(func(other string) bool { return folded(other) == folded(name) })
	}
	switch {
	case len(found) == 0:
		return nil, fault.New(fault.NotFound, "%s has no parameter %s; %s", live.Quote(k.Device.Name), live.Quote(name), k.suggest(name)).WithNext("get_device")
	case len(found) > 1:
		return nil, invalid("%d parameters of %s are called %s, so the name does not say which; set it in Live", len(found), live.Quote(k.Device.Name), live.Quote(name))
	case !found[0].Enabled:
		return nil, ineligible("%s is disabled, as when a macro controls it; set the macro instead", live.Quote(found[0].Name)).WithNext("get_device")
	}
	return found[0], nil
}

func (k Knobs) where(called func(string) bool) []*live.Parameter {
	var found []*live.Parameter
	for i := range k.Parameters {
		if called(k.Parameters[i].Name) {
			found = append(found, &k.Parameters[i])
		}
	}
	return found
}

func folded(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), "")) }

func (k Knobs) suggest(name string) string {
	const most, enough = 3, 0.35
	likeness, all := map[string]float64{}, []string{}
	for _, parameter := range k.Parameters {
		if _, seen := likeness[parameter.Name]; !seen {
			likeness[parameter.Name], all = alike(name, parameter.Name), append(all, parameter.Name)
		}
	}
	near := slices.DeleteFunc(slices.Clone(all), func(other string) bool { return likeness[other] < enough })
	if len(near) == 0 {
		return "it has " + someOf(all)
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(likeness[b], likeness[a]) })
	return "did you mean " + someOf(near[:min(most, len(near))]) + "?"
}

// alike is the share of letter pairs that two names have in common, which allows for slips, abbreviations and word order.
func alike(a, b string) float64 {
	a, b = folded(a), folded(b)
	shared := 0
	for i := range len(b) - 1 {
		if strings.Contains(a, b[i:i+2]) {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b)-2, 1))
}

// someOf lists names, as far as a message has room.
func someOf(all []string) string {
	const room = 16
	return strings.Join(live.FirstFew(all, room, live.Quote[string]), ", ")
}
