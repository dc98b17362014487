package bridge

import (
	"math"
	"slices"
)

// This file has the small conversions that many replies share.

// each converts a list. It keeps a list that was left out, which is nil, apart from an empty one.
func each[T, U any](items []T, convert func(T) U) []U {
	if items == nil {
		return nil
	}
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func appendNew(texts []string, text string) []string {
	if slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}

// orNil returns a pointer to a value, or nil for the zero value, which JSON shows as null.
func orNil[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// figure drops the digits that lie below the accuracy of any measurement.
func figure[T ~float64](value *T) *float64 { return roundedOrNil(value, 3) }

// hundredths rounds a level to a hundredth of a decibel.
func hundredths[T ~float64](level *T) *float64 { return roundedOrNil(level, 2) }

func roundedOrNil[T ~float64](value *T, decimals int) *float64 {
	if value == nil {
		return nil
	}
	return new(toDecimals(float64(*value), decimals))
}

func toDecimals(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	if rounded := math.Round(value*scale) / scale; rounded != 0 {
		return rounded
	}
	return 0 // never -0
}
