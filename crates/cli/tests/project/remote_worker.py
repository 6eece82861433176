"""A worker for BuildGrid, whose package has none: runs each action in an empty folder, with only its own variables.

Usage: remote_worker.py ADDRESS LOG. Each action's command becomes a line of LOG.
"""

import os
import subprocess
import sys
import tempfile
import time
from typing import TextIO

import grpc
from buildgrid._protos.build.bazel.remote.execution.v2 import remote_execution_pb2 as execution
from buildgrid._protos.google.devtools.remoteworkers.v1test2 import bots_pb2, bots_pb2_grpc
from buildgrid.client.cas import download, upload


def execute(channel: grpc.Channel, action: execution.Action, log: TextIO) -> execution.ActionResult:
    with tempfile.TemporaryDirectory() as folder:
        with download(channel, instance="main") as storage:
            command = storage.get_message(action.command_digest, execution.Command())
            storage.download_directory(action.input_root_digest, folder)
        outputs = list(command.output_paths or command.output_files)
        for output in outputs:
            os.makedirs(os.path.dirname(os.path.join(folder, output)), exist_ok=True)
        variables = {variable.name: variable.value for variable in command.environment_variables}
        process = subprocess.run(list(command.arguments), cwd=folder, env=variables, capture_output=True, check=False)
        print(*command.arguments, file=log, flush=True)
        result = execution.ActionResult(exit_code=process.returncode, stderr_raw=process.stderr)
        with upload(channel, instance="main") as storage:
            for output in outputs:
                if os.path.exists(path := os.path.join(folder, output)):
                    result.output_files.add(path=output, digest=storage.upload_file(path, queue=False))
        return result


def main(address: str, log: TextIO) -> None:
    channel = grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0)])
    bots = bots_pb2_grpc.BotsStub(channel)
    session = bots_pb2.BotSession(bot_id="worker", status=bots_pb2.OK)
    session = bots.CreateBotSession(bots_pb2.CreateBotSessionRequest(parent="main", bot_session=session), wait_for_ready=True)
    while True:
        for lease in session.leases:
            if lease.state == bots_pb2.PENDING:
                lease.state = bots_pb2.ACTIVE
            elif lease.state == bots_pb2.ACTIVE:
                lease.result.Pack(execute(channel, execution.Action.FromString(lease.payload.value), log))
                lease.state = bots_pb2.COMPLETED
        if not session.leases:
            time.sleep(0.05)
        session = bots.UpdateBotSession(bots_pb2.UpdateBotSessionRequest(name=session.name, bot_session=session))


with open(sys.argv[2], "a") as commands:
    main(sys.argv[1], commands)
