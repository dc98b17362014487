package main

import (
	"errors"
	"net/http"

	"github.com/reprise-live/reprise/bridge"
	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/controller"
	"github.com/reprise-live/reprise/bridge/web"
)

// backend is what a daemon serves.
type backend interface {
	api.Backend
	Close() error
}

// opener opens a home, and adds to site whatever it serves beside the operations.
type opener func(home string, site *web.Config) (backend, error)

func openBridge(home string, site *web.Config) (backend, error) {
	opened, err := bridge.Open(bridge.Config{Home: home, Log: site.Log, Publish: site.Feed.Publish})
	if err != nil {
		return nil, err
	}
	site.Downloads = map[string]http.Handler{bridge.AudioRoute: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := opened.ServeAudio(w, r); err != nil {
			web.WriteError(w, err)
		}
	})}
	return withController(opened, site)
}

// controlled is a bridge with MIDI and OSC control in front of it.
type controlled struct {
	*bridge.Bridge
	pads *controller.Controller
}

func withController(opened *bridge.Bridge, site *web.Config) (backend, error) {
	pads, err := controller.Start(controller.Config{Backend: opened, Port: opened.Controls(), Feed: site.Feed, Log: site.Log})
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	opened.Controls().Serve(pads)
	return controlled{opened, pads}, nil
}

func (c controlled) Close() error {
	c.pads.Close()
	return c.Bridge.Close()
}
