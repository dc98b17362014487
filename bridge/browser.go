package bridge

import (
	"cmp"
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live/browser"
)

// soundsPerSearch is how many matches are listed unless the caller says.
const soundsPerSearch = 25

var _ = handle(api.SearchBrowser, (*Bridge).searchBrowser)

func (b *Bridge) searchBrowser(ctx context.Context, _ call, in api.SearchBrowserInput) (api.SearchBrowserOutput, error) {
	conn, err := b.link.Current()
	if err != nil {
		return api.SearchBrowserOutput{}, err
	}
	if in.RetrySkipped {
		if err := conn.ForgetFatalListings(); err != nil {
			return api.SearchBrowserOutput{}, err
		}
		b.sounds.Clear()
	}
	found, err := b.sounds.Search(ctx, conn, conn.Process, in.Query, cmp.Or(browser.Kind(in.Kind), browser.Instrument), cmp.Or(in.Limit, soundsPerSearch))
	if err != nil {
		return api.SearchBrowserOutput{}, err
	}
	if found.Caveat == browser.Indexing && conn.Busy() {
		found.Caveat, found.Notice = browser.Unreadable, "Live is not answering, so this is only what was read of its browser before; search again once it is"
	}
	out := api.SearchBrowserOutput{TotalMatches: found.Total, Incomplete: found.Incomplete, Indexed: found.Indexed, Notice: found.Notice, NoticeCode: string(found.Caveat)}
	for _, folder := range found.Skipped {
		out.Skipped = append(out.Skipped, folder)
	}
	for _, item := range found.Items {
		out.Items = append(out.Items, api.BrowserItem{Name: item.Name, BrowserPath: item.Path})
	}
	return out, nil
}
