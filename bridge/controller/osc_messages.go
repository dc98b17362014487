package controller

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hypebeast/go-osc/osc"

	"github.com/reprise-live/reprise/bridge/api"
)

const (
	pressAddress = "/reprise/press/"
	heardAddress = "/reprise/heard"
	litAddress   = "/reprise/lit/"
	nameAddress  = "/reprise/name/"

	bundleTag = "#bundle\x00"
	// bundleHeaderBytes takes in the time tag, which is ignored: a press is never saved for later.
	bundleHeaderBytes = 16
)

var (
	errMalformed = errors.New("a packet is not valid OSC")
	// pressTypes are the type tags of a press. Checking them first keeps a blob's stated size from being believed.
	pressTypes = regexp.MustCompile(`^,[ifhdTFI]?\x00`)
	// argumentBytes is the size of the argument that follows a type tag.
	argumentBytes = map[byte]int{'i': 4, 'f': 4, 'h': 8, 'd': 8}
)

// parsePresses returns the presses in a packet, in order, and why each other part of it is dropped.
// It unpacks bundles itself, since go-osc loses their order and one bad message would lose them all.
func parsePresses(packet []byte) (presses []press, refusals []error) {
	for pending := [][]byte{packet}; len(pending) > 0; {
		part := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		var err error
		if bytes.HasPrefix(part, []byte(bundleTag)) {
			var elements [][]byte
			elements, err = bundled(part)
			slices.Reverse(elements)
			pending = append(pending, elements...)
		} else if p, refusal := parsePress(part); refusal == nil {
			presses = append(presses, p)
		} else {
			err = refusal
		}
		if err != nil {
			refusals = append(refusals, err)
		}
	}
	return presses, refusals
}

// bundled returns a bundle's elements, or none if their sizes do not add up.
func bundled(bundle []byte) (elements [][]byte, err error) {
	if len(bundle) < bundleHeaderBytes {
		return nil, errMalformed
	}
	for rest := bundle[bundleHeaderBytes:]; len(rest) > 0; {
		if len(rest) < 4 || int64(binary.BigEndian.Uint32(rest)) > int64(len(rest)-4) {
			return nil, errMalformed
		}
		end := 4 + int(binary.BigEndian.Uint32(rest))
		elements, rest = append(elements, rest[4:end]), rest[end:]
	}
	return elements, nil
}

func parsePress(packet []byte) (press, error) {
	address, _, ended := bytes.Cut(packet, []byte{0})
	if !ended || len(packet)%4 != 0 || !bytes.HasPrefix(address, []byte("/")) {
		return press{}, errMalformed
	}
	action, isPress := strings.CutPrefix(string(address), pressAddress)
	if !isPress || !slices.Contains(actions, action) {
		return press{}, fmt.Errorf("%.64q is not an action's address", address)
	}
	types := packet[len(address)/4*4+4:]
	if len(types) == 0 { // as the oldest senders write a message with no arguments
		return press{action: action, down: true}, nil
	}
	if !pressTypes.Match(types) {
		return press{}, fmt.Errorf("%s takes no argument, or one number", address)
	}
	if len(types) != 4+argumentBytes[types[1]] {
		return press{}, errMalformed
	}
	if types[1] == 'I' { // an impulse, which go-osc does not know
		return press{action: action, down: true}, nil
	}
	parsed, err := osc.ParsePacket(string(packet))
	message, isMessage := parsed.(*osc.Message)
	if err != nil || !isMessage {
		return press{}, errMalformed
	}
	level := 1.0
	if len(message.Arguments) > 0 {
		level = levelOf(message.Arguments[0])
	}
	if math.IsNaN(level) {
		return press{}, errMalformed
	}
	return press{action: action, down: level != 0}, nil
}

func levelOf(argument any) float64 {
	switch value := argument.(type) {
	case int32:
		return float64(value)
	case int64:
		return float64(value)
	case float32:
		return float64(value)
	case float64:
		return value
	case bool:
		return float64(lightLevel(value))
	}
	return math.NaN()
}

func lightLevel(on bool) float32 {
	if on {
		return 1
	}
	return 0
}

// feedback is all that a surface is told of the active comparison, which may be nil.
func feedback(comparison *api.Comparison) (state []*osc.Message) {
	var sides []api.Side
	if comparison != nil {
		sides = comparison.Numbered()
	}
	heard, _ := heardSide(comparison)
	state = append(state, osc.NewMessage(heardAddress, heard.Letter, heard.Name))
	lit := litActions(comparison)
	for _, action := range actions {
		if hasLight(action) {
			state = append(state, osc.NewMessage(litAddress+action, lightLevel(lit[action])))
		}
		if number, err := strconv.Atoi(action); err == nil {
			name := ""
			if number <= len(sides) {
				name = sides[number-1].Name
			}
			state = append(state, osc.NewMessage(nameAddress+action, name))
		}
	}
	return state
}
