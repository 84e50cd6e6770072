"""The program that runs in every container: standard library only, Python 3.6 and newer, relative imports only.

Every agent is a `member`, which runs one replica's command. The lead's agent is also the `coordinator`, which starts
the commands together, decides the verdict and ends them. They meet through the run's `store` and talk over the `wire`.
"""
