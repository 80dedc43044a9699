import threading

from PySide6.QtCore import QEvent, QObject

from mipgui.errors import InputError
from mipgui.gui.log import log_text
from mipgui.gui.tasks import Task
from tests.gui.user import settle, until


def held(started, gate, value):
    def work(progress, stop):
        started.set()
        gate.wait()
        progress(value)
        return value

    return work


def test_work_is_off_the_windows_thread_and_its_result_is_on_it(dressed):
    owner, threads = QObject(), []
    Task(owner).start(threading.get_ident, lambda worker: threads.extend([worker, threading.get_ident()]))
    settle()
    assert threads[0] != threads[1] == threading.get_ident()


def test_only_the_latest_work_is_heard_from(dressed):
    owner, started, gate, heard, ran = QObject(), threading.Event(), threading.Event(), [], []
    task = Task(owner)
    task.start_job(held(started, gate, "old"), heard.append, heard.append, heard.append)
    until(started.is_set)
    task.start(lambda: ran.append("skipped"), heard.append)
    task.start(lambda: "new", heard.append)
    gate.set()
    settle()
    assert (heard, ran) == (["new"], [])


def test_nothing_lands_after_a_cancel_or_once_the_owner_is_gone(dressed):
    heard = []
    for end in (lambda owner, task: task.cancel(), lambda owner, task: owner.deleteLater()):
        owner, started, gate = QObject(), threading.Event(), threading.Event()
        task = Task(owner)
        task.start_job(held(started, gate, "late"), heard.append, heard.append, heard.append)
        until(started.is_set)
        end(owner, task)
        dressed.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gate.set()
        settle()
    assert heard == []


def test_the_user_gets_a_plain_message_and_the_log_gets_the_traceback(dressed):
    def refuse():
        raise InputError("a.csv: is empty.")

    owner, messages = QObject(), []
    for work in (refuse, lambda: {}["no such key"]):
        Task(owner).start(work, failed=messages.append)
        settle()
    assert messages[0] == "a.csv: is empty."
    assert "Help > Log" in messages[1] and "KeyError" not in messages[1]
    assert "KeyError: 'no such key'" in log_text()
