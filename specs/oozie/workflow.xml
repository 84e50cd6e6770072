<?xml version="1.0" encoding="UTF-8"?>
<workflow-app xmlns="uri:oozie:workflow:1.0" name="train">
  <parameters>
    <property>
      <name>runId</name>
    </property>
    <property>
      <name>yarnsubmit</name>
      <value>/opt/yarnsubmit/bin/yarnsubmit</value>
      <description>The launcher may run on any node, so each needs this program.</description>
    </property>
  </parameters>

  <start to="train"/>

  <!-- A retry has the same run id, so it attaches to the run and starts no second one. Oozie retries a
       failed command only if the site's oozie.service.LiteWorkflowStoreService.user.retry.error.code.ext has 1. -->
  <action name="train" retry-max="3" retry-interval="5">
    <shell xmlns="uri:oozie:shell-action:1.0">
      <resource-manager>${resourceManager}</resource-manager>
      <name-node>${nameNode}</name-node>
      <!-- Oozie drops the folders from the path in `exec`, so `env` starts the program. -->
      <exec>env</exec>
      <argument>${yarnsubmit}</argument>
      <argument>submit</argument>
      <argument>train.yaml</argument>
      <argument>--config</argument>
      <argument>yarnsubmit.yaml</argument>
      <argument>--run-id</argument>
      <argument>${runId}</argument>
      <argument>-q</argument>
      <argument>-o</argument>
      <argument>properties</argument>
      <file>train.yaml</file>
      <file>yarnsubmit.yaml</file>
      <capture-output/>
    </shell>
    <ok to="judge"/>
    <error to="failed"/>
  </action>

  <decision name="judge">
    <switch>
      <case to="done">${wf:actionData('train')['outputs.accuracy'] ge 0.9}</case>
      <default to="too-weak"/>
    </switch>
  </decision>

  <kill name="too-weak">
    <message>The accuracy is only ${wf:actionData('train')['outputs.accuracy']}</message>
  </kill>
  <kill name="failed">
    <message>Run ${runId} did not succeed; the launcher's stderr says why</message>
  </kill>
  <end name="done"/>
</workflow-app>
