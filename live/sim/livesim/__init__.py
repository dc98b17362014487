"""A simulated Ableton Live for Remote Scripts, in Python 3.7 and its standard library.

Each part imports only those before it: `process` is the running Live, `model` the Set and its
rules, `formats` Sets on disk, `audio` their sound, `playback` what happens as time passes, `api`
the `Live` module that scripts see, and `host` runs the scripts. It follows other people's
reports of Live, and has never been compared with Live itself.
"""
