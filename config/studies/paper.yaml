# The paper's twelve models. Every cell, game size and run count is the default: the paper's.
version: 2
title: SILICA at the paper's size
requires_gpu: true
models:
  - Qwen3-32B
  - Qwen3-14B
  - Qwen3-8B
  - Qwen3-4B
  - Qwen2.5-14B
  - Qwen2.5-7B
  - Qwen1.5-7B
  - Gemma2-9B
  - Phi3-mini
  - Mistral-7B
  - Llama3.1-8B
  # Generated reasoning gains nothing from exact scoring, so, as in the paper, it plays a part.
  - name: R1-7B
    cells: ["*.baseline", "*.c3", "*.schedule", "*.shuffled"]
    runs: {repeated: 3, one_shot: 3}
    # It may think for 1,024 tokens a decision: 55 million in its nine naming runs at the full cap.
    # 600 is a fifth of that, and is the paper's own first cap for the shuffled pool.
    naming_cap: 600
people: {} # ours: prediction and treatment effects, about 3,400 prompts a model
# The second paper: all 48 conditions, its agents and our ablation, on one mid-sized model.
diffusion:
  model: Qwen2.5-7B
