"""A simulated Ableton Live for Remote Scripts, in Python 3.7 and its standard library.

`model` is the Set and its rules, `api` is the `Live` module that scripts see, `audio`
records the mix, `formats` reads and writes Sets, and `host` runs the scripts. It follows
other people's reports of Live, and has never been compared with Live itself.
"""
