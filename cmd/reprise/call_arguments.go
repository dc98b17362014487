package main

import (
	"bytes"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reprise-live/reprise/bridge/api"
)

var assignment = regexp.MustCompile(`(?s)^([A-Za-z][\w.\[\]-]*)=(.*)$`)

// callArguments returns the JSON that the words after an operation's name stand for.
func callArguments(words []string, stdin io.Reader) ([]byte, error) {
	if len(words) <= 1 && !assignment.MatchString(optionalArg(words)) {
		args, err := readArguments(optionalArg(words), stdin)
		if err != nil {
			return nil, api.Invalid("arguments", "cannot be read: %w", err)
		}
		return args, nil
	}
	var args any
	for _, word := range words {
		parts := assignment.FindStringSubmatch(word)
		if parts == nil || !utf8.ValidString(word) {
			return nil, api.Invalid("arguments", "must each be NAME=VALUE, or be one JSON object in quotes; %.64q is neither", word).WithNext(callHelp)
		}
		path := strings.FieldsFunc(parts[1], func(r rune) bool { return strings.ContainsRune(".[]", r) })
		var fits bool
		if args, fits = assigned(args, path, parts[2]); !fits {
			return nil, api.Invalid(parts[1], "does not fit the arguments before it; a list's items are numbered in order, from 0").WithNext(callHelp)
		}
	}
	return json.Marshal(args)
}

// assigned returns into with a value at a path. Every value is a string: the operation reads it as the type that it declares.
func assigned(into any, path []string, value string) (_ any, fits bool) {
	list, isList := into.([]any)
	if len(path) == 0 {
		switch earlier := into.(type) {
		case nil:
			return value, true
		case string:
			return []any{earlier, value}, true
		}
		return append(slices.Clip(list), value), isList
	}
	if at, err := strconv.Atoi(path[0]); err == nil {
		if into != nil && !isList || at < 0 || at > len(list) {
			return nil, false
		}
		if at == len(list) {
			list = append(list, nil)
		}
		list[at], fits = assigned(list[at], path[1:], value)
		return list, fits
	}
	if into == nil {
		into = map[string]any{}
	}
	object, isObject := into.(map[string]any)
	if isObject {
		object[path[0]], fits = assigned(object[path[0]], path[1:], value)
	}
	return object, fits
}

// readArguments accepts the byte order marks that Windows tools write, UTF-16's too.
func readArguments(word string, stdin io.Reader) ([]byte, error) {
	if word != "-" {
		stdin = bytes.NewReader([]byte(word))
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)), api.MaxRequestBytes+1))
	if len(text) > api.MaxRequestBytes {
		return text, err // whole, so that it is refused for its size
	}
	return bytes.TrimSpace(text), err
}
