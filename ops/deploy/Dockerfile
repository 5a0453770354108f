# In the unpacked archive: docker build --file deploy/Dockerfile --tag ordo .

FROM eclipse-temurin:25-jre

# A new volume takes its owner from the folder that it is mounted on.
RUN groupadd --gid 7400 ordo \
 && useradd --uid 7400 --gid ordo --home-dir /var/lib/ordo --no-create-home --shell /usr/sbin/nologin ordo \
 && install --directory --owner ordo --group ordo /var/lib/ordo /etc/ordo /etc/ordo/broker \
 && ln -s /opt/ordo/bin/ordo /usr/local/bin/ordo

COPY lib /opt/ordo/lib
COPY conf /opt/ordo/conf
COPY bin /opt/ordo/bin

# On these addresses a broker starts only with TLS and a token, or with ORDO_INSECURE=true.
ENV ORDO_DATA=/var/lib/ordo/data \
    ORDO_LISTEN=0.0.0.0:7400 \
    ORDO_PEER_LISTEN=0.0.0.0:7500

USER 7400:7400
WORKDIR /var/lib/ordo
VOLUME /var/lib/ordo
EXPOSE 7400 7500
ENTRYPOINT ["ordo"]
CMD ["server"]
