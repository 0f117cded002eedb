"""Vanna 2 behind its own server, set up to be as quick as it can: python vanna-server.py DATABASE MODEL_URL PORT."""

import sys

import uvicorn
from vanna import Agent, AgentConfig
from vanna.core.registry import ToolRegistry
from vanna.core.user import User, UserResolver
from vanna.integrations.local.agent_memory import DemoAgentMemory
from vanna.integrations.openai import OpenAILlmService
from vanna.integrations.sqlite import SqliteRunner
from vanna.servers.fastapi import VannaFastAPIServer
from vanna.tools import RunSqlTool, VisualizeDataTool

database, model_url, port = sys.argv[1:]


class Anyone(UserResolver):
    async def resolve_user(self, request_context):
        return User(id="bench", group_memberships=["user"])


# Its memory tools would add two model calls, and a schema would add tokens. With no observability provider and no
# Chroma, it reports to nobody.
tools = ToolRegistry()
tools.register_local_tool(RunSqlTool(SqliteRunner(database)), [])
tools.register_local_tool(VisualizeDataTool(), [])
agent = Agent(
    OpenAILlmService(model="fake", api_key="sk-fake-key", base_url=model_url),
    tools,
    Anyone(),
    DemoAgentMemory(),
    config=AgentConfig(stream_responses=False),
)
uvicorn.run(VannaFastAPIServer(agent).create_app(), host="127.0.0.1", port=int(port), log_level="error")
