"""Work on another core. Each case runs in a fresh process, since pytest's own may have threads."""

import subprocess
import sys
import textwrap

import pytest

from support.books import write_files

PRELUDE = """
import os, sys, tempfile, time
from turnto.host.second_core import on_both_cores, on_second_core, can_fork
if not can_fork():
    sys.exit(77)
here = os.getpid()
"""
ON_ONE_CORE = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); "


def printed(code):
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + textwrap.dedent(code)], capture_output=True, text=True, timeout=120
    )
    if done.returncode == 77:
        pytest.skip("this machine does not fork")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_a_large_result_comes_from_another_process_which_leaves_no_files():
    assert printed("""
        with on_second_core(lambda _: (os.getpid(), tempfile.mkdtemp(), bytes(5_000_000)), print) as result:
            pid, folder, content = result()
        print(pid != here, os.path.exists(folder), len(content))
    """) == ["True", "False", "5000000"]


def test_progress_is_passed_on():
    assert printed("""
        heard, answered = os.pipe()
        def work(progress):
            progress("página")
            return os.read(heard, 100).decode()[:6] == "página"
        with on_second_core(work, lambda news: os.write(answered, news.encode())) as result:
            print(result())
    """) == ["True"]


@pytest.mark.parametrize("failure", ["1 / 0", "os.kill(os.getpid(), 9)"])
def test_work_that_fails_there_is_done_here(failure):
    assert printed(f"""
        with on_second_core(lambda _: "here" if os.getpid() == here else {failure}, print) as result:
            print(result())
    """) == ["here"]


def test_work_that_is_not_wanted_is_stopped():
    assert printed("""
        with on_second_core(lambda _: time.sleep(1000), print):
            pass
        try:
            os.wait()
        except ChildProcessError:
            print("none")
    """) == ["none"]


# The first job here waits until the other process has begun one.
SHARED_JOBS = """
begun, tell = os.pipe()
def job(number):
    def work(progress):
        if os.getpid() != here:
            os.write(tell, b"x" * 9)
            THERE
        os.read(begun, 1)
        return number, os.getpid()
    return work
numbers, processes = zip(*on_both_cores([job(each) for each in range(4)], print))
print(*numbers, set(processes) == {here})
"""


@pytest.mark.parametrize(("there", "all_here"), [("pass", "False"), ("1 / 0", "True")])
def test_shared_jobs_come_back_in_order_even_if_the_other_process_fails(there, all_here):
    assert printed(SHARED_JOBS.replace("THERE", there)) == ["0", "1", "2", "3", all_here]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_one_core_builds_the_same_files(tmp_path):
    write_files(tmp_path, {"cave.md": "## 1\n\nTurn to 2.\n\n## 2\n\nTHE END\n"})
    for folder, prefix in (("many", ""), ("one", ON_ONE_CORE)):
        command = [sys.executable, "-c", f"{prefix}import turnto.__main__", "build", "cave.md", "-o", folder]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    for name in ("cave.pdf", "index.html"):
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "many" / name).read_bytes()
