"""The agent, which runs in every container. It uses only the standard library of Python 3.6, and relative imports.

Every agent is a `member`, which runs the command of one replica. The agent of the lead (the first replica of the first
role) is also the `coordinator`, which starts the commands together, decides the verdict and stops them. Members find
the lead's address in the run's `store`, and then talk to it over the `wire`. One start of all commands is a
`generation`. A job has only one, unless it has `restarts`, which `recovery` carries out.
"""
