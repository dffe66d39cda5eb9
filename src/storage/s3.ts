import {
  GetObjectCommand,
  HeadObjectCommand,
  paginateListObjectsV2,
  S3Client,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import pLimit from "p-limit";
import { messageOf, Unreadable } from "../failures.js";
import { MIB } from "../limits.js";
import type { Found } from "./found.js";
import { mayBeLogPath } from "./names.js";
import type { Source } from "./source.js";

const BLOCK_BYTES = 8 * MIB;
const REQUESTS_AT_ONCE = 16;
const BODY_ATTEMPTS = 3;
const SILENCE_MS = 30_000;
const CHANGED = "It changed while it was being read. Try again.";

interface S3Object {
  bucket: string;
  key: string;
  size: number;
  etag: string | undefined;
}

const inTurn = pLimit(REQUESTS_AT_ONCE);

function connect(): S3Client {
  // The SDK is pinned to a release that supports Node 20, so its notice about later ones is noise.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  return new S3Client({
    // A server other than Amazon's rarely has a host name for each bucket.
    forcePathStyle: Boolean(process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL),
    requestHandler: { connectionTimeout: SILENCE_MS, socketTimeout: SILENCE_MS },
  });
}

function statusOf(error: unknown): number | undefined {
  return error instanceof S3ServiceException ? error.$metadata.httpStatusCode : undefined;
}

function describe(error: unknown): string {
  if (error instanceof Unreadable) return error.message;
  const name = error instanceof Error ? error.name : "";
  const status = statusOf(error);
  if (name === "NoSuchBucket") return "There is no such bucket. Check its name.";
  if (status === 301 || name === "AuthorizationHeaderMalformed" || name === "IllegalLocationConstraintException") {
    return "The bucket is in another region. Set AWS_REGION to the bucket's.";
  }
  if (messageOf(error) === "Region is missing") return "No AWS region is set. Set AWS_REGION to the bucket's.";
  if (name === "CredentialsProviderError")
    return "No AWS credentials were found. Set AWS_PROFILE, or the key variables.";
  if (status === 401 || status === 403 || name.includes("Token"))
    return `Access is denied (${name}). Check your AWS credentials and rights.`;
  if (status === 404) return "There is no such object. It may have just been deleted, so try again.";
  if (status === 412 || status === 416) return CHANGED;
  if (status !== undefined) return `S3 refused the request (${name}, status ${status}). Try again later.`;
  return `The connection to S3 failed (${messageOf(error) || name}). Check the network and AWS_ENDPOINT_URL.`;
}

function sameEtag(a: string | undefined, b: string | undefined): boolean {
  return !a || !b || a.replaceAll('"', "") === b.replaceAll('"', "");
}

async function getRange(client: S3Client, object: S3Object, start: number, end: number): Promise<Uint8Array> {
  const request = { Bucket: object.bucket, Key: object.key, Range: `bytes=${start}-${end - 1}`, IfMatch: object.etag };
  for (let attempt = 1; ; attempt += 1) {
    const reply = await client.send(new GetObjectCommand(request));
    let bytes: Uint8Array;
    try {
      bytes = (await reply.Body?.transformToByteArray()) ?? new Uint8Array();
    } catch (error) {
      // The SDK retries a request, but not a reply that breaks off.
      if (attempt < BODY_ATTEMPTS) continue;
      throw error;
    }
    // Some servers ignore If-Match, and some ignore Range.
    if (!sameEtag(reply.ETag, object.etag)) throw new Unreadable(CHANGED);
    if (bytes.length === end - start) return bytes;
    if (bytes.length === object.size) return bytes.subarray(start, end);
    throw new Unreadable(CHANGED);
  }
}

function objectSource(client: S3Client, object: S3Object, isNamed: boolean): Source {
  const url = `s3://${object.bucket}/${object.key}`;
  const read = async (start: number, end: number): Promise<Uint8Array> => {
    const stop = Math.min(end, object.size);
    try {
      return start < stop ? await inTurn(() => getRange(client, object, start, stop)) : new Uint8Array();
    } catch (error) {
      throw new Unreadable(describe(error));
    }
  };
  return {
    label: url,
    location: url,
    size: object.size,
    version: object.etag ?? null,
    isNamed,
    blockBytes: BLOCK_BYTES,
    open: (use) => use(read, object.size),
  };
}

/** Asks for the object itself first, since reading one needs no right to list the bucket. */
async function findObject(client: S3Client, bucket: string, key: string): Promise<S3Object | null> {
  if (key === "" || key.endsWith("/")) return null;
  try {
    const head = await client.send(new HeadObjectCommand({ Bucket: bucket, Key: key }));
    return head.ContentLength ? { bucket, key, size: head.ContentLength, etag: head.ETag } : null;
  } catch (error) {
    // A reply to HEAD has no body, so the listing gives the better reason.
    if (statusOf(error) !== undefined) return null;
    throw error;
  }
}

async function listFolder(client: S3Client, bucket: string, folder: string): Promise<S3Object[]> {
  const objects: S3Object[] = [];
  for await (const page of paginateListObjectsV2({ client }, { Bucket: bucket, Prefix: folder })) {
    for (const { Key, Size, ETag } of page.Contents ?? []) {
      if (Key) objects.push({ bucket, key: Key, size: Size ?? 0, etag: ETag });
    }
  }
  return objects;
}

export async function findInS3(url: string): Promise<Found> {
  const [bucket = "", ...segments] = url.slice("s3://".length).split("/");
  const key = segments.join("/");
  try {
    if (!bucket) throw new Unreadable("It names no bucket. Write it as s3://bucket/prefix.");
    const client = connect();
    const named = await findObject(client, bucket, key);
    if (named) return { sources: [objectSource(client, named, true)], failures: [] };
    const folder = key === "" || key.endsWith("/") ? key : `${key}/`;
    const objects = await listFolder(client, bucket, folder);
    if (objects.length === 0) throw new Unreadable("There is no such object or folder, or it is empty. Check the URL.");
    const candidates = objects.filter((object) => mayBeLogPath(object.key.slice(folder.length)));
    return { sources: candidates.map((object) => objectSource(client, object, false)), failures: [] };
  } catch (error) {
    return { sources: [], failures: [{ path: url, message: describe(error) }] };
  }
}
