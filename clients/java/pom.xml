<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>gridwalk</groupId>
  <artifactId>gridwalk-client</artifactId>
  <version>0.2.0</version>
  <name>Gridwalk client</name>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <gridwalk.target>${project.basedir}/target</gridwalk.target>
    <gridwalk.bin>${project.basedir}/../../build/release/bin</gridwalk.bin>
    <generated>${project.build.directory}/generated-sources/protobuf</generated>

    <!-- Each is named for its artifact, so that mvn-debian can put Debian's version in its place. -->
    <gson.version>2.10</gson.version>
    <junit-jupiter.version>5.9.2</junit-jupiter.version>
    <build-helper-maven-plugin.version>3.3.0</build-helper-maven-plugin.version>
    <exec-maven-plugin.version>3.1.0</exec-maven-plugin.version>
    <maven-compiler-plugin.version>3.10.1</maven-compiler-plugin.version>
    <maven-jar-plugin.version>3.3.0</maven-jar-plugin.version>
    <maven-resources-plugin.version>3.3.0</maven-resources-plugin.version>
    <maven-surefire-plugin.version>2.22.2</maven-surefire-plugin.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <!-- A literal, because Maven installs this file as written and -D never reaches dependents.
           GenerateMessages.java rejects a protoc that is newer than this. -->
      <version>4.37.1</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>${gson.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>${junit-jupiter.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Set by mvn-debian. It changes what this build compiles against, and not what dependents get. -->
    <profile>
      <id>debian</id>
      <!-- Only here: a user's other JDK or protoc may give new warnings. -->
      <properties><maven.compiler.failOnWarning>true</maven.compiler.failOnWarning></properties>
      <dependencies>
        <dependency>
          <groupId>com.google.protobuf</groupId>
          <artifactId>protobuf-java</artifactId>
          <version>debian</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>

  <build>
    <directory>${gridwalk.target}</directory>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>${exec-maven-plugin.version}</version>
        <executions>
          <execution>
            <id>protoc</id>
            <phase>generate-sources</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <workingDirectory>${generated}</workingDirectory>
              <arguments>
                <argument>${project.basedir}/src/tools/GenerateMessages.java</argument>
                <argument>${project.basedir}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>${build-helper-maven-plugin.version}</version>
        <executions>
          <execution>
            <id>messages</id>
            <goals><goal>add-source</goal></goals>
            <configuration><sources><source>${generated}</source></sources></configuration>
          </execution>
          <execution>
            <id>examples</id>
            <goals><goal>add-test-source</goal></goals>
            <configuration><sources><source>examples</source></sources></configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>${maven-resources-plugin.version}</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>${maven-compiler-plugin.version}</version>
        <configuration>
          <showWarnings>true</showWarnings>
          <!-- Debian's jars name others in their manifests that need not be installed, and
               newer JDKs find fault with the serialization of generated messages. Newer
               runtimes deprecate what an older protoc generates. -->
          <compilerArgs><arg>-Xlint:all,-path,-serial,-deprecation</arg></compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>${maven-surefire-plugin.version}</version>
        <configuration>
          <trimStackTrace>false</trimStackTrace>
          <systemPropertyVariables>
            <gridwalk.bin>${gridwalk.bin}</gridwalk.bin>
            <junit.jupiter.execution.timeout.default>2m</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>${maven-jar-plugin.version}</version>
      </plugin>
    </plugins>
  </build>
</project>
