"""Pyodide lacks this module. Gymnasium imports it, though it needs it only to run environments in other processes."""


class SemLock:
    SEM_VALUE_MAX = 0

    def __init__(self, *_: object) -> None:
        raise OSError("code in the page cannot start other processes")


def sem_unlink(name: str) -> None:
    """No semaphore can have been made."""
