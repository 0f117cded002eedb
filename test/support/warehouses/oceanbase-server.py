"""Serves OceanBase's embedded build, which has only a Unix socket, on a loopback port: PORT DATA_FOLDER"""

import asyncio
import sys

import pylibseekdb
import pymysql

port, folder = sys.argv[1:]
instance = pylibseekdb.open(db_dir=folder)
socket = instance.connection_options()["unix_socket"]
with pymysql.connect(**instance.connection_options()) as connection:
    connection.query("SET GLOBAL max_allowed_packet = 134217728")
    # Its default is +08:00, and the fixtures write their TIMESTAMP columns in UTC.
    connection.query("SET GLOBAL time_zone = '+00:00'")


async def copy(reader, writer):
    try:
        while chunk := await reader.read(65536):
            writer.write(chunk)
            await writer.drain()
    except ConnectionError:
        pass
    finally:
        writer.close()


async def relay(client_reader, client_writer):
    server_reader, server_writer = await asyncio.open_unix_connection(socket)
    await asyncio.gather(copy(client_reader, server_writer), copy(server_reader, client_writer))


async def serve():
    server = await asyncio.start_server(relay, "127.0.0.1", int(port))
    await server.serve_forever()


asyncio.run(serve())
