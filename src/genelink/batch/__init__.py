"""Resumable runs that turn each input file into a shard, on this machine or on a Dask cluster.

Workers write a shard under a scratch name. Only the process that holds the output folder's lock
moves it into place, so a task that runs twice, or outlives its run, publishes nothing.
"""
