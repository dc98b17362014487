package scenario

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestSwitchingTakesAndABlindTrialWorkInOtherBrowsers(t *testing.T) {
	t.Parallel()
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) {
			needPrograms(t, e.driver, e.needs)
			r := start(t)
			do(r, api.MatchComparisonLevels, api.MatchLevelsInput{ComparisonID: r.shootOutOnPanel()})
			w := r.openPanelIn(e)
			w.until(`lit() === "A"`)
			w.key("2")
			w.until(`lit() === "B"`)
			require.Equal(t, true, r.live.See(`track("Bass").mute`))

			w.click("Listen")
			w.until(`text(".figures").includes("LUFS")`)
			w.key("1")
			w.until(`lit() === "A" && document.querySelector(".playhead")?.getAttribute("x1") > 0`)
			w.key("2")
			w.until(`lit() === "B" && starts.length === 2 && starts[0] === starts[1]`)

			w.click("Blind test")
			w.click("Start the test")
			w.until(`text(".question").includes("Trial 1 of")`)
			for i, sample := range call(r, api.GetBlindTest, api.GetBlindTestInput{}).BlindTest.Trial.Samples {
				w.key(fmt.Sprint(i + 1))
				w.until(withJSON("lit() === %s", sample.Label))
			}
			w.click("I prefer")
			w.until(`text(".question").includes("Trial 2 of")`)
		})
	}
}
