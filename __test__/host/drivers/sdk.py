"""Runs tasks in one session through DSH's Python SDK, and prints what a caller of the SDK gets for each."""

import json
import sys

from deepseek_harness import DeepSeekHarness

job = json.loads(sys.argv[1])
# The default limits are too short for a busy machine.
with DeepSeekHarness(**job["harness"], initialize_timeout_seconds=300, shutdown_timeout_seconds=60) as harness:
    session = harness.resume_session(job["resume"]) if "resume" in job else harness.start_session()
    results = [session.run(task) for task in job["tasks"]]
print(json.dumps([{"final_response": it.final_response, "finish_reason": it.finish_reason} for it in results]))
