"""What happens to the open Set as time passes: the transport, launches, automation and recording."""
