"""Vanna 2 behind its own server, set up to be as quick as it can: python vanna-server.py DATABASE MODEL_URL PORT TODAY NOTES_FILE."""

import re
import sys
from pathlib import Path

import uvicorn
from vanna import Agent, AgentConfig
from vanna.core.registry import ToolRegistry
from vanna.core.system_prompt import DefaultSystemPromptBuilder
from vanna.core.user import User, UserResolver
from vanna.integrations.local.agent_memory import DemoAgentMemory
from vanna.integrations.openai import OpenAILlmService
from vanna.integrations.sqlite import SqliteRunner
from vanna.servers.fastapi import VannaFastAPIServer
from vanna.tools import RunSqlTool, VisualizeDataTool

database, model_url, port, today, notes = sys.argv[1:]


class Anyone(UserResolver):
    async def resolve_user(self, request_context):
        return User(id="bench", group_memberships=["user"])


class WithNotes(DefaultSystemPromptBuilder):
    async def build_system_prompt(self, user, tools):
        own = await super().build_system_prompt(user, tools)
        return re.sub(r"\d{4}-\d\d-\d\d", today, own) + "\n\n" + Path(notes).read_text()


# Its memory tools would add two model calls. With no observability provider and no Chroma, it reports to nobody.
tools = ToolRegistry()
tools.register_local_tool(RunSqlTool(SqliteRunner(database)), [])
tools.register_local_tool(VisualizeDataTool(), [])
agent = Agent(
    OpenAILlmService(model="fake", api_key="sk-fake-key", base_url=model_url),
    tools,
    Anyone(),
    DemoAgentMemory(),
    system_prompt_builder=WithNotes(),
    config=AgentConfig(stream_responses=False),
)
uvicorn.run(VannaFastAPIServer(agent).create_app(), host="127.0.0.1", port=int(port), log_level="error")
