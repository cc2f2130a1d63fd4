"""A warm diagnosis beside that of release 0.2.1, which judged by rules in compiled kernels.

It needs the git history. The two take turns, and each time is the best of its rounds.
"""

import json

from tests.benchmarks.earlier_release import both_trees, processor

SCRIPT = """
import json, timeit
from engine.simulation.signal import Specimen, simulate
from tests.in_memory import analysed, judged, recorded

times = {}
for rate, seconds in (12_000, 1), (20_480, 1), (12_000, 10), (51_200, 5), (51_200, 60):
    for condition in ("outer", "healthy"):
        recording = recorded(simulate(Specimen(condition, 1.5), 1730, rate, seconds), 1730, rate)
        taken = timeit.repeat(lambda: judged(analysed(recording)), number=1, repeat=3 + 50 // seconds)
        times[f"{seconds} s at {rate} Hz, {condition}"] = min(taken)
print(json.dumps(times))
"""

if __name__ == "__main__":
    print(processor())
    with both_trees() as trees:
        rounds = [[json.loads(tree.python("-c", SCRIPT).output) for tree in trees] for _ in range(2)]
    for name in rounds[0][0]:
        then, now = (1000 * min(each[at][name] for each in rounds) for at in (0, 1))
        print(f"{name}: {now:.1f} ms for {then:.1f}, {now / then:.2f} times as long")
