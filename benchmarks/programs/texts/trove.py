"""The four stages of datatrove's MinHash, with its default bands, on a worker for each core."""

import os
import tempfile

os.environ["TQDM_DISABLE"] = "1"

from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.dedup import minhash
from datatrove.pipeline.readers import ParquetReader
from datatrove.pipeline.writers import ParquetWriter
from datatrove.utils.logging import logger
from datatrove.utils.word_tokenizers import WordTokenizer

from benchmarks.programs.common import CORES
from benchmarks.programs.tables import serve


class AtSpaces(WordTokenizer):
    """The cheapest tokenizer there is. It favours datatrove, whose default is spaCy's."""

    def word_tokenize(self, text: str) -> list[str]:
        return text.split()

    sent_tokenize = span_tokenize = None  # MinHash needs neither


def id_and_text(writer: ParquetWriter, document: object) -> dict[str, object]:
    return {"id": document.id, "text": document.text}


def run(job: str, folder: str, out: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        signatures, pairs, unwanted = (f"{scratch}/{name}" for name in ("signed", "pairs", "ids"))
        reader, writer = ParquetReader(folder), ParquetWriter(out, adapter=id_and_text)
        stages = [
            ([reader, minhash.MinhashDedupSignature(signatures, language=AtSpaces())], CORES),
            ([minhash.MinhashDedupBuckets(signatures, pairs)], minhash.MinhashConfig().num_buckets),
            ([minhash.MinhashDedupCluster(pairs, unwanted)], 1),
            ([reader, minhash.MinhashDedupFilter(unwanted), writer], CORES),
        ]
        for number, (steps, tasks) in enumerate(stages):
            logs, workers = f"{scratch}/logs-{number}", min(tasks, CORES)
            LocalPipelineExecutor(steps, tasks, workers, logs, start_method="fork").run()


if __name__ == "__main__":
    logger.disable("datatrove")
    serve(run)
