package bridge

import (
	"cmp"
	"context"

	"github.com/reprise-live/reprise/bridge/api"
)

// soundsPerSearch is how many matches are listed unless the caller says.
const soundsPerSearch = 25

var _ = handle(api.SearchBrowser, (*Bridge).searchBrowser)

func (b *Bridge) searchBrowser(ctx context.Context, _ call, in api.SearchBrowserInput) (api.SearchBrowserOutput, error) {
	conn, err := b.link.Current()
	if err != nil {
		return api.SearchBrowserOutput{}, err
	}
	found, err := b.sounds.Search(ctx, conn, conn.Process, in.Query, cmp.Or(in.Limit, soundsPerSearch))
	if err != nil {
		return api.SearchBrowserOutput{}, err
	}
	if found.Incomplete && conn.Busy() {
		found.Notice = "Live is not answering, so this is only what was read of its browser before; search again once it is"
	}
	out := api.SearchBrowserOutput{TotalMatches: found.Total, Incomplete: found.Incomplete, Indexed: found.Indexed, Notice: found.Notice}
	for _, item := range found.Items {
		out.Items = append(out.Items, api.BrowserItem{Name: item.Name, BrowserPath: item.Path})
	}
	return out, nil
}
