package client_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

// A write is called twice: for its plan, and then with the plan's token.
func Example() {
	home, err := os.MkdirTemp("", "reprise")
	if err != nil {
		log.Fatal(err)
	}
	// Leave Executable out to start the reprise on your PATH. Here a stand-in answers.
	daemon := client.New(home, client.Options{Name: "example", Executable: os.Args[0]})
	ctx := context.Background()

	take := api.CaptureInput{Name: "Take 1", Beats: 16}
	planned, err := client.Call(ctx, daemon, api.CaptureLiveAudio, take)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(planned.Plan.Summary)

	take.ConfirmationToken = planned.Confirmation.Token
	confirmed, err := client.Call(ctx, daemon, api.CaptureLiveAudio, take)
	if err != nil {
		log.Fatal(api.AsError(err).Outcome, err)
	}
	fmt.Println(confirmed.Operation.Outcome)

	if _, err := daemon.Shutdown(ctx); err != nil {
		log.Fatal(err)
	}
	if err := os.RemoveAll(home); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Record Take 1
	// applied
}
