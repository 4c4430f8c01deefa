from certcheck.runtime.effort import Effort
from certcheck.runtime.pacing import portion


def test_a_portion_is_no_longer_than_the_whole():
    with portion(Effort(100), 1000) as long, portion(Effort(), 10) as short:
        assert 10 < long.seconds_left <= 100 and 0 < short.seconds_left <= 10


def test_an_interrupt_and_untimed_work_pass_to_the_whole():
    effort = Effort(100)
    deadline = effort.deadline
    with portion(effort, 10) as part:
        part.deadline += 50
        part.interrupted = True
    assert effort.interrupted and round(effort.deadline - deadline) == 50
