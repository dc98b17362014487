"""The simulator's laws. From live/sim: python3 -m unittest"""
