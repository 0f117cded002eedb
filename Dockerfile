FROM node:24-bookworm-slim AS dependencies
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts

FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
# Packing builds, and takes what the published package holds, the Chinese font among it.
RUN npm pack && tar -xzf tabletalk-*.tgz

FROM node:24-bookworm-slim
# The font cache needs a place that any user can write to.
ENV NODE_ENV=production XDG_CACHE_HOME=/tmp
COPY --from=dependencies /app/node_modules /app/node_modules
COPY --from=build /source/package /app
RUN mkdir /data && chown node:node /data
# The user "node", by number so that Kubernetes can tell that it is not root.
USER 1000
WORKDIR /data
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/src/main.js"]
CMD ["serve", "--host", "0.0.0.0", "--port", "3000"]
