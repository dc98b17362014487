"""The protocol that this script speaks. The daemon refuses any other."""

VERSION = 2
