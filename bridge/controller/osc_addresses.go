package controller

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
)

const (
	defaultOSCListen = "127.0.0.1:9450"
	lookUpPatience   = 3 * time.Second
)

// oscAddresses are the settings, with every name looked up.
type oscAddresses struct {
	listen netip.AddrPort
	send   []netip.AddrPort
	allow  []netip.Addr
}

func resolveOSC(ctx context.Context, settings api.OSCSettings) (a oscAddresses, err error) {
	ctx, cancel := context.WithTimeout(ctx, lookUpPatience)
	defer cancel()
	if a.listen, err = resolveAddress(ctx, "listen", cmp.Or(settings.Listen, defaultOSCListen)); err != nil {
		return a, err
	}
	for i, text := range settings.Allow {
		address, err := netip.ParseAddr(text)
		if err != nil || address.IsUnspecified() {
			return a, api.Invalid(fmt.Sprintf("allow[%d]", i), "must be the IP address of one device, not %.64q", text)
		}
		a.allow = append(a.allow, plain(address))
	}
	if !a.listen.Addr().IsLoopback() && len(a.allow) == 0 {
		return a, api.Invalid("allow", "must name each device that may press, since OSC has no passwords and %s is open to the network", a.listen)
	}
	for i, text := range settings.Send {
		field := fmt.Sprintf("send[%d]", i)
		target, err := resolveAddress(ctx, field, text)
		if err != nil {
			return a, err
		}
		if target.Port() == 0 || target.Addr().IsUnspecified() || target == a.listen {
			return a, api.Invalid(field, "must be where the surface listens, not %s", target)
		}
		if !slices.Contains(a.send, target) {
			a.send = append(a.send, target)
		}
	}
	return a, nil
}

// resolveAddress reads HOST:PORT. With no host it means this computer, and of a name's addresses it prefers IPv4, as surfaces do.
func resolveAddress(ctx context.Context, field, text string) (netip.AddrPort, error) {
	host, digits, err := net.SplitHostPort(text)
	if err != nil {
		host, digits = "", text
	}
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return netip.AddrPort{}, api.Invalid(field, "must be HOST:PORT, such as %s, not %.64q", defaultOSCListen, text)
	}
	found, err := net.DefaultResolver.LookupNetIP(ctx, "ip", cmp.Or(host, "127.0.0.1"))
	if err != nil || len(found) == 0 {
		return netip.AddrPort{}, api.Invalid(field, "names %.64q, which cannot be found on this network", host)
	}
	at := slices.IndexFunc(found, func(address netip.Addr) bool { return address.Unmap().Is4() })
	return netip.AddrPortFrom(found[max(at, 0)].Unmap(), uint16(port)), nil
}

func plain(address netip.Addr) netip.Addr { return address.Unmap().WithZone("") }

// hears reports whether a sender may press.
func (a oscAddresses) hears(sender netip.Addr) bool {
	if len(a.allow) == 0 {
		return sender.IsLoopback()
	}
	return slices.Contains(a.allow, plain(sender))
}
