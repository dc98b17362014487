package link

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"slices"

	"github.com/reprise-live/reprise/live/borrow"
)

// listingExtension ends the file in which a script names the folder of the browser that it is
// reading. It is emptied before each callback returns, so a name that stays is one that Live died in.
const listingExtension = ".listing"

// FatalListings returns the folders of the browser that any Live of this home died while listing.
func (c *Conn) FatalListings() (folders [][]string) {
	for _, file := range abandonedListings(c.home) {
		text, err := borrow.ReadFile(file)
		line, _, _ := bytes.Cut(text, []byte("\n"))
		var listed []string
		switch {
		case err == nil && len(text) == 0:
			_ = os.Remove(file) // one that stays costs only another look
		case json.Unmarshal(line, &listed) == nil && !slices.ContainsFunc(folders, func(f []string) bool { return slices.Equal(f, listed) }):
			folders = append(folders, listed)
		}
	}
	return folders
}

// ForgetFatalListings lets every folder be listed again.
func (c *Conn) ForgetFatalListings() (err error) {
	for _, file := range abandonedListings(c.home) {
		err = errors.Join(err, os.Remove(file))
	}
	return err
}

// abandonedListings returns the listing files of the scripts that no longer run.
func abandonedListings(home string) (files []string) {
	epochs, _ := epochsWith(home, listingExtension) // the link reports a folder that it cannot read
	if len(epochs) == 0 {
		return nil
	}
	running, _ := Announcements(home)
	for _, epoch := range epochs {
		if !slices.ContainsFunc(running, func(i Instance) bool { return i.Epoch == epoch }) {
			files = append(files, fileOf(home, epoch, listingExtension))
		}
	}
	return files
}
