"""Store one scripted diffusion run at the paper's size as the workload of `silica bench`.

Run it only when a prompt has changed: figures from different traces cannot be compared.
"""

from silica.bench import freeze, trace
from silica.study.study import load_study

task = load_study("paper").task("Qwen2.5-7B", "diffusion.attention-OG-BC-wheel-positive")
origin = {"source": "scripted rehearsal", "cell": task.cell.name, "context": task.context}
trace.write(freeze.rehearsed(task), origin, trace.SOCIETY)
