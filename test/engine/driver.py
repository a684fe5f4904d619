"""Runs one conversation in Google's engine, against a stand-in for the Gemini API.

The only argument is the `Settings` as JSON. Each line of stdin is a prompt, or `cancel`. Each line of stdout is `ready`,
or the outcome of a prompt: `done`, `cancelled` or `failed`.
"""

import asyncio
import json
import sys
from typing import TypedDict

from google.antigravity import Agent, LocalAgentConfig, types
from google.antigravity.hooks import policy


class Settings(TypedDict):
    url: str
    model: str
    conversation: str
    dataFolder: str
    workspace: str
    compactAt: int | None


def config_from(settings: Settings) -> LocalAgentConfig:
    endpoint = types.GeminiAPIEndpoint(base_url=settings["url"], api_key="unused")
    # A type of model that is left out would be sent to Google.
    model_types = [types.ModelType.TEXT, types.ModelType.IMAGE]
    tools = [types.BuiltinTools.VIEW_FILE, types.BuiltinTools.INVOKE_SUBAGENT, types.BuiltinTools.FINISH]
    return LocalAgentConfig(
        models=[types.ModelTarget(name=settings["model"], types=model_types, endpoint=endpoint)],
        conversation_id=settings["conversation"],
        session_continuation_mode=types.SessionContinuationMode.CREATE_OR_RESUME,
        save_dir=f"{settings['dataFolder']}/conversations",
        app_data_dir=settings["dataFolder"],
        workspaces=[settings["workspace"]],
        capabilities=types.CapabilitiesConfig(enabled_tools=tools),
        policies=[policy.allow_all()],
        retry_config=types.RetryConfig(
            api_retry=types.ModelAPIRetryConfig(max_retries=2, initial_sleep_duration_ms=50)
        ),
        compaction_config=types.CompactionConfig(token_threshold=settings["compactAt"]),
    )


async def run_turn(agent: Agent, prompt: str) -> None:
    try:
        response = await agent.chat(prompt)
        await response.text()
        print("done", flush=True)
    except types.AntigravityCancelledError:
        print("cancelled", flush=True)
    except (types.AntigravityExecutionError, types.AntigravityConnectionError):
        print("failed", flush=True)


async def main(settings: Settings) -> None:
    async with Agent(config_from(settings)) as agent, asyncio.TaskGroup() as turns:
        print("ready", flush=True)
        while line := (await asyncio.to_thread(sys.stdin.readline)).strip():
            if line == "cancel":
                await agent.conversation.cancel()
            else:
                turns.create_task(run_turn(agent, line))


asyncio.run(main(json.loads(sys.argv[1])))
