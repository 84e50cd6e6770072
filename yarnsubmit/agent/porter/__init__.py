"""The program that works on a volume where it is mounted. Like the agent: standard library only, Python 3.6 and newer.

It carries out one of the `orders`. Files travel as a `stream`, whose other end is the client, which runs the same code.
"""
